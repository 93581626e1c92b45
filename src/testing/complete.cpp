#include "testing/complete.hpp"

#include "testing/rest_machine.hpp"

namespace lockstep::testing {
namespace {

/// A lower bound on the states of a program whose shortest failure, from where a state was first reached, goes on past
/// the states that have been visited since. On such a way the program is never twice in one state while the model is
/// too, and it is never in one state for two classes.
class StateCount {
  public:
    StateCount(const Identifiers& identifiers, std::size_t states)
        : identifiers_(identifiers), visits_(states), most_in_class_(identifiers.class_bound()) {}

    std::size_t bound() const { return bound_; }

    void visit(lts::StateId state) {
        std::size_t& most = most_in_class_[identifiers_.class_of(state)];
        const std::size_t gain = ++visits_[state] > most ? 1 : 0;
        most += gain;
        bound_ += gain;
        history_.emplace_back(state, gain);
    }

    void undo() {
        const auto [state, gain] = history_.back();
        history_.pop_back();
        --visits_[state];
        most_in_class_[identifiers_.class_of(state)] -= gain;
        bound_ -= gain;
    }

  private:
    const Identifiers& identifiers_;
    std::vector<std::size_t> visits_;
    std::vector<std::size_t> most_in_class_;
    std::vector<std::pair<lts::StateId, std::size_t>> history_;
    std::size_t bound_ = 0;
};

class CompleteTest {
  public:
    CompleteTest(Driver& driver, std::size_t extra_states, Budget& budget)
        : driver_(driver),
          extra_states_(extra_states),
          machine_(driver.specification(), budget),
          identifiers_(machine_.reactions()),
          count_(identifiers_, machine_.states()),
          access_of_(machine_.states(), none) {}

    Guarantee run() {
        reach_states();
        identify_in_turns(extra_states_ + 1);
        const bool needs_counting = count_.bound() < machine_.states();
        const bool is_plain = !needs_counting || can_afford_counting();
        if (needs_counting && is_plain) {
            for_each_extension([&](std::size_t length) {
                if (length > extra_states_ + 1) {
                    identify();
                }
                return true;
            });
        }
        driver_.attempt([&] { driver_.finish(); });
        return {(is_plain ? machine_.states() : accesses_.size()) + extra_states_, is_plain};
    }

  private:
    static constexpr std::size_t none = SIZE_MAX;

    struct Access {
        std::size_t parent;
        Edge turn;
    };

    /// Is called at the end of `path_`, with its length after the access, and says whether to go on from there.
    using Visitor = std::function<bool(std::size_t)>;

    lts::StateId state() const { return machine_.state_of(path_.back().target); }

    /// Takes the program along `path_` and then these inputs. Returns false if a failure is in the way.
    bool drive(std::span<const LabelId> inputs) {
        const auto is_given = [&](LabelId input) {
            if (driver_.is_banned(driver_.belief(), input)) {
                return false;
            }
            driver_.turn(input);
            return true;
        };
        bool has_arrived = false;
        driver_.attempt([&] {
            for (const Edge turn : path_) {
                if (!is_given(turn.label)) {
                    return;
                }
                if (driver_.belief() != turn.target) {
                    throw Stopped("because the program answers the same inputs in two ways, so no test is complete");
                }
            }
            has_arrived = std::ranges::all_of(inputs, is_given);
        });
        return has_arrived;
    }

    /// Where the model has a choice, only the program can say where an input leads.
    std::optional<Belief> outcome(LabelId input) {
        const auto sure = machine_.sure_outcome(path_.empty() ? Specification::start : path_.back().target, input);
        return sure || !drive({&input, 1}) ? sure : std::optional(driver_.belief());
    }

    void go_to(std::size_t access) {
        for (path_.clear(); access != none; access = accesses_[access].parent) {
            path_.push_back(accesses_[access].turn);
        }
        std::ranges::reverse(path_);
    }

    void reach_states() {
        const auto try_input = [&](std::size_t parent, LabelId input) {
            if (const auto next = outcome(input); next && access_of_[machine_.state_of(*next)] == none) {
                access_of_[machine_.state_of(*next)] = accesses_.size();
                accesses_.push_back({parent, {input, *next}});
                count_.visit(machine_.state_of(*next));
            }
        };
        try_input(none, restart);
        for (std::size_t access = 0; access < accesses_.size(); ++access) {
            checkpoint();
            go_to(access);
            for (const Edge input : driver_.specification().moves(path_.back().target)) {
                try_input(access, input.label);
            }
        }
    }

    void extend(std::size_t access, std::size_t length, const Visitor& visit) {
        checkpoint();
        if (!visit(length) || count_.bound() > machine_.states() + extra_states_) {
            return;
        }
        for (const Edge input : driver_.specification().moves(path_.back().target)) {
            const std::optional<Belief> next = outcome(input.label);
            if (!next) {
                continue;
            }
            const std::size_t known = access_of_[machine_.state_of(*next)];
            if (length == 0 && known != none && accesses_[known].parent == access &&
                accesses_[known].turn.label == input.label) {
                continue;  // this is an access too
            }
            path_.push_back({input.label, *next});
            count_.visit(state());
            extend(access, length + 1, visit);
            count_.undo();
            path_.pop_back();
        }
    }

    void for_each_extension(const Visitor& visit) {
        for (std::size_t access = 0; access < accesses_.size(); ++access) {
            go_to(access);
            extend(access, 0, visit);
        }
    }

    void identify() {
        std::ranges::for_each(identifiers_.of(state()), [&](const auto& inputs) { drive(inputs); });
    }

    /// Each length of extension gets an equal share of the inputs, so that a fault behind a long one need not wait
    /// for all the shorter ones.
    void identify_in_turns(std::size_t longest) {
        struct Share {
            std::size_t length;
            std::size_t next_access = 0;
            std::uint64_t inputs = 0;
        };
        std::vector<Share> shares;
        while (shares.size() <= longest && !accesses_.empty()) {
            shares.push_back({shares.size()});
        }
        while (!shares.empty()) {
            const auto share = std::ranges::min_element(shares, {}, &Share::inputs);
            const std::uint64_t before = driver_.inputs();
            go_to(share->next_access);
            extend(share->next_access, 0, [&](std::size_t length) {
                if (length == share->length) {
                    identify();
                }
                return length < share->length;
            });
            share->inputs += driver_.inputs() - before;
            if (++share->next_access == accesses_.size()) {
                shares.erase(share);
            }
        }
    }

    bool can_afford_counting() {
        constexpr std::size_t longest = 1000;
        std::int64_t left = driver_.specification().is_synced() ? 100'000 : 200;
        for_each_extension([&](std::size_t length) {
            left = length > longest ? -1 : left - (length > extra_states_ + 1 ? 1 : 0);
            return left >= 0;
        });
        return left >= 0;
    }

    Driver& driver_;
    std::size_t extra_states_;
    RestMachine machine_;
    Identifiers identifiers_;
    StateCount count_;
    std::vector<Access> accesses_;  // breadth first
    std::vector<std::size_t> access_of_;
    std::vector<Edge> path_;  // turns, each with the belief that it ends in
};

}  // namespace

Guarantee test_completely(Driver& driver, std::size_t extra_states, Budget& budget) {
    return CompleteTest(driver, extra_states, budget).run();
}

}  // namespace lockstep::testing
