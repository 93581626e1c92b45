#include "testing/steering.hpp"

#include <map>
#include <utility>

#include "base/random.hpp"
#include "base/text.hpp"

namespace lockstep::testing {
namespace {

/// Runs ahead of the dialogue: where the model has just one answer to an input, it goes on as if that had come, so
/// that a program with `sync` always has inputs waiting.
class Driver {
  public:
    Driver(Specification& specification, Dialogue& dialogue, bool synced, Budget& budget)
        : specification_(specification),
          dialogue_(dialogue),
          synced_(synced),
          budget_(budget),
          passed_(specification.graph().transitions()) {}

    Belief belief() const { return belief_; }
    std::uint64_t inputs() const { return inputs_; }

    bool is_fresh(Belief belief, Edge move) const {
        bool fresh = false;
        specification_.for_each_transition(belief, move.label,
                                           [&](std::uint64_t number) { fresh = fresh || !passed_[number]; });
        return fresh;
    }

    /// Gives an input, or with none a reset, and returns the moves that it makes, the input's own included.
    const std::vector<Edge>& turn(std::optional<LabelId> input) {
        constexpr std::size_t most_ahead = 512;
        if (++turns_ % 64 == 0 || !synced_) {
            budget_.poll([&] { return "testing, " + counted(inputs_, "input"); });
        }
        moves_.clear();
        if (input) {
            ++inputs_;
            take(*input);
        } else {
            if (turns_ > 1 && !synced_) {
                finish();
            }
            belief_ = specification_.start();
        }
        dialogue_.open(input);
        if (const auto answer = synced_ ? only_answer() : std::nullopt) {
            std::ranges::for_each(*answer, [&](LabelId label) { take(label); });
            if (dialogue_.open_turns() > most_ahead) {
                catch_up(most_ahead / 2);
            }
        } else {
            catch_up(1);
            std::ranges::for_each(dialogue_.close(), [&](LabelId label) { take(label); });
        }
        return moves_;
    }

    void finish() {
        catch_up(0);
        dialogue_.wait_for_silence();
    }

  private:
    void catch_up(std::size_t open_turns) {
        while (dialogue_.open_turns() > open_turns) {
            dialogue_.close();
        }
    }

    void take(LabelId label) {
        specification_.for_each_transition(belief_, label, [&](std::uint64_t number) { passed_[number] = true; });
        const Belief next = specification_.after(belief_, label).value();
        if (label != delta || next != belief_) {
            moves_.push_back({label, belief_ = next});
        }
    }

    std::optional<std::vector<LabelId>> only_answer() {
        constexpr std::size_t longest = 100;
        std::vector<LabelId> answer;
        for (Belief belief = belief_; !specification_.is_at_rest(belief);) {
            const std::vector<Edge> moves = specification_.moves(belief);
            if (moves.size() != 1 || answer.size() == longest) {
                return std::nullopt;
            }
            answer.push_back(moves.front().label);
            belief = moves.front().target;
        }
        return answer;
    }

    Specification& specification_;
    Dialogue& dialogue_;
    bool synced_;
    Budget& budget_;
    std::vector<bool> passed_;  // the transitions taken, or about to be
    Belief belief_ = 0;
    std::vector<Edge> moves_;
    std::uint64_t inputs_ = 0;
    std::uint64_t turns_ = 0;
};

/// Finds ways to fresh transitions. A way may count on one of several outputs, and one that keeps failing to come is
/// given up.
class Planner {
  public:
    /// Without `sync` a reset is a restart, which is worth a longer look around.
    Planner(Specification& specification, const Driver& driver, bool synced)
        : specification_(specification), driver_(driver), horizon_(synced ? 32 : 4096) {}

    std::optional<std::vector<Edge>> nearby() {
        const auto is_fresh = [&](Belief belief, Edge move) { return driver_.is_fresh(belief, move); };
        return specification_.search(driver_.belief(), is_fresh, usable_, horizon_).found;
    }

    /// One search serves all these ways, so that the far transitions cost no more to find than to reach.
    std::optional<std::vector<Edge>> from_start() {
        if (tree_.nodes.empty()) {
            tree_ = specification_.search(specification_.start(), [](Belief, Edge) { return false; }, usable_);
            done_ = 0;
        }
        for (; done_ < tree_.nodes.size(); ++done_) {
            const Belief belief = tree_.nodes[done_].move.target;
            for (const Edge move : specification_.moves(belief)) {
                if (driver_.is_fresh(belief, move) && usable_(belief, move)) {
                    return tree_.by(done_, move);
                }
            }
        }
        return std::nullopt;
    }

    void note_hit(Belief belief, LabelId label) { misses_.erase({belief, label}); }

    void note_miss(Belief belief, LabelId label) {
        if (++misses_[{belief, label}] == most_misses) {
            tree_ = {};
        }
    }

  private:
    static constexpr int most_misses = 16;

    Specification& specification_;
    const Driver& driver_;
    std::size_t horizon_;
    std::map<std::pair<Belief, LabelId>, int> misses_;  // in a row
    Specification::MoveTest usable_ = [this](Belief belief, Edge move) {
        const auto found = misses_.find({belief, move.label});
        return found == misses_.end() || found->second < most_misses;
    };
    Specification::Ways tree_;
    std::size_t done_ = 0;  // of its nodes, which have no fresh move left
};

}  // namespace

void cover(Specification& specification, Dialogue& dialogue, bool synced, std::uint64_t most_inputs, Budget& budget) {
    Driver driver(specification, dialogue, synced, budget);
    Planner planner(specification, driver, synced);
    driver.turn(std::nullopt);
    while (true) {
        std::optional<std::vector<Edge>> way = planner.nearby();
        bool resets = !way;
        way = resets ? planner.from_start() : way;
        if (!way) {
            break;
        }
        Belief at = resets ? specification.start() : driver.belief();
        for (auto next = way->begin(); next != way->end();) {
            if (!resets && driver.inputs() == most_inputs) {
                driver.finish();
                throw Stopped("at the limit of " + counted(most_inputs, "input"));
            }
            for (const Edge move :
                 driver.turn(std::exchange(resets, false) ? std::nullopt : std::optional(next->label))) {
                if (next != way->end() && move == *next) {
                    planner.note_hit(std::exchange(at, move.target), move.label);
                    ++next;
                } else if (next != way->end()) {
                    planner.note_miss(at, next->label);
                    next = way->end();
                }
            }
        }
    }
    driver.finish();
}

void walk(Specification& specification, Dialogue& dialogue, bool synced, std::uint64_t inputs, std::uint64_t seed,
          Budget& budget) {
    constexpr std::size_t usual_length = 200;
    Random random(seed);
    Driver driver(specification, dialogue, synced, budget);
    driver.turn(std::nullopt);
    for (std::size_t idle_resets = 0; driver.inputs() < inputs && idle_resets < usual_length;) {
        const std::vector<Edge> moves = specification.moves(driver.belief());
        const bool resets = moves.empty() || random.below(usual_length) == 0;
        idle_resets = resets ? idle_resets + 1 : 0;
        driver.turn(resets ? std::nullopt : std::optional(random.pick(moves).label));
    }
    driver.finish();
}

}  // namespace lockstep::testing
