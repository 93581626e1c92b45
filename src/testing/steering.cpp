#include "testing/steering.hpp"

#include <map>
#include <utility>

#include "base/random.hpp"
#include "base/text.hpp"
#include "testing/branch_search.hpp"
#include "testing/way_finder.hpp"

namespace lockstep::testing {
namespace {

// In states
constexpr std::size_t short_search = 50'000;
constexpr std::size_t long_search = 1'000'000;

/// Finds ways to fresh goals. A way may count on one of several outputs, and one that keeps failing to come is
/// given up.
class Planner {
  public:
    Planner(const Driver& driver, std::size_t most_searched, Budget& budget)
        : driver_(driver), most_searched_(most_searched), budget_(budget), finder_(driver.specification()) {}

    /// Without `sync` a reset is a restart, which is worth a longer look around.
    std::optional<Way> nearby() {
        const std::size_t horizon = driver_.specification().is_synced() ? 64 : 4096;
        return finder_.search(driver_.belief(), {is_fresh_, usable_, horizon}).found;
    }

    std::optional<Way> from_start() { return driver_.specification().graph() != nullptr ? in_tree() : guided(); }

    /// Whether a goal is left that was neither reached nor shown to be out of reach.
    bool has_given_up() const {
        return std::ranges::any_of(
            given_up_, [&](std::size_t goal) { return !driver_.passed().has(goal) && !unreachable_.contains(goal); });
    }

    void note_hit(Belief belief, LabelId label) { misses_.erase({belief, label}); }

    void note_miss(Belief belief, LabelId label) {
        if (++misses_[{belief, label}] == most_misses) {
            start_over();
        }
    }

    void start_over() { tree_ = {}; }

  private:
    static constexpr int most_misses = 16;

    /// One search serves all these ways, so that the far goals cost no more to find than to reach.
    std::optional<Way> in_tree() {
        if (tree_.nodes.empty()) {
            tree_ = finder_.search(Specification::start, {.usable = usable_});
            done_ = 0;
        }
        for (; done_ < tree_.nodes.size(); ++done_) {
            const Belief belief = tree_.nodes[done_].move.target;
            for (const Edge move : driver_.specification().moves(belief)) {
                if (is_fresh_(belief, move) && usable_(belief, move)) {
                    return tree_.by(done_, move);
                }
            }
        }
        return std::nullopt;
    }

    /// Nothing if one of its moves is not to be used.
    std::optional<Way> along(const lts::Trace& trace) const {
        Specification& specification = driver_.specification();
        Way way;
        for (Belief at = Specification::start; const std::string& text : trace) {
            const LabelId label = specification.labels().alphabet.find(text).value();
            if (!usable_(at, way.emplace_back(label, specification.after(at, label).value()))) {
                return std::nullopt;
            }
            at = way.back().target;
        }
        return way;
    }

    /// A short search comes first, then the engines, and then as long a search as is allowed.
    WayFinder::Tree search_for(std::size_t goal) {
        WayFinder::Query query{is_fresh_, usable_, short_search};
        if (driver_.passed().has_distances()) {
            query.distance = [&](Belief belief) { return driver_.passed().distance(goal, belief); };
        }
        WayFinder::Tree tree = finder_.search(Specification::start, query);
        if (!tree.found && !tree.is_whole && asks_engines_) {
            const BranchAnswer answer = search_for_branch(*driver_.specification().model().kernel, goal, budget_);
            asks_engines_ = answer.is_reachable.has_value();
            if (answer.is_reachable == true) {
                tree.found = along(answer.trace);
            } else if (answer.is_reachable == false) {
                unreachable_.insert(goal);
                return tree;
            }
        }
        query.most_beliefs = most_searched_;
        return tree.found || tree.is_whole || most_searched_ == short_search
                   ? std::move(tree)
                   : finder_.search(Specification::start, query);
    }

    std::optional<Way> guided() {
        const Coverage& passed = driver_.passed();
        for (std::size_t goal = 0; goal < passed.goals(); ++goal) {
            if (passed.has(goal) || given_up_.contains(goal)) {
                continue;
            }
            WayFinder::Tree tree = search_for(goal);
            if (tree.is_whole) {
                given_up_.clear();
            }
            if (tree.found || tree.is_whole) {
                return std::move(tree.found);
            }
            given_up_.insert(goal);
            if (!passed.has_distances()) {  // the search for any other would be the same
                break;
            }
        }
        return std::nullopt;
    }

    const Driver& driver_;
    std::size_t most_searched_;
    Budget& budget_;
    WayFinder finder_;
    std::map<std::pair<Belief, LabelId>, int> misses_;  // in a row
    WayFinder::MoveTest is_fresh_ = [this](Belief belief, Edge move) {
        return driver_.passed().is_fresh(belief, move);
    };
    WayFinder::MoveTest usable_ = [this](Belief belief, Edge move) {
        const auto found = misses_.find({belief, move.label});
        return (found == misses_.end() || found->second < most_misses) && !driver_.is_banned(belief, move.label);
    };
    WayFinder::Tree tree_;
    std::size_t done_ = 0;  // of its nodes, which have no fresh move left
    std::set<std::size_t> given_up_;
    std::set<std::size_t> unreachable_;
    bool asks_engines_ = driver_.passed().has_distances();  // until they fail to answer
};

LabelId opening_for(Edge move, const Specification& specification) {
    return specification.is_input(move.label) ? move.label : listen;
}

/// Follows the way for as long as the program does.
void go(std::span<const Edge> way, bool restarts, Driver& driver, Planner& planner) {
    Belief at = restarts ? Specification::start : driver.belief();
    while (!way.empty()) {
        const LabelId opening =
            std::exchange(restarts, false) ? restart : opening_for(way.front(), driver.specification());
        for (const Step step : driver.turn(opening, way)) {
            if (way.empty()) {
                return;
            }
            if (step.move != way.front()) {
                planner.note_miss(at, way.front().label);
                return;
            }
            planner.note_hit(std::exchange(at, step.move.target), step.move.label);
            way = way.subspan(1);
        }
        if (!way.empty() && at != driver.belief()) {  // an input has crossed an output
            planner.note_miss(at, way.front().label);
            return;
        }
    }
}

/// False if the search for a goal was given up.
bool cover_within(Driver& driver, std::size_t most_searched, Budget& budget) {
    Planner planner(driver, most_searched, budget);
    bool is_on_track = driver.attempt([&] { driver.turn(restart); });
    for (bool is_done = false; !is_done;) {
        std::optional<Way> way = is_on_track && !driver.wants_restart() ? planner.nearby() : std::nullopt;
        const bool restarts = !way;
        if (restarts) {
            way = planner.from_start();
        }
        is_on_track = driver.attempt([&] { way ? go(*way, restarts, driver, planner) : driver.finish(); });
        is_done = is_on_track && !way;
        if (!is_on_track) {
            planner.start_over();
        }
    }
    return !planner.has_given_up();
}

}  // namespace

void cover(Driver& driver, Budget& budget) {
    if (!cover_within(driver, long_search, budget)) {
        throw Stopped("because no way to the rest was found among " + counted(long_search, "state"));
    }
}

void walk(Driver& driver, std::uint64_t inputs, std::uint64_t seed) {
    constexpr std::size_t usual_length = 200;
    Specification& specification = driver.specification();
    Random random(seed);
    bool is_on_track = false;
    for (std::size_t idle_turns = 0; driver.inputs() < inputs && idle_turns < usual_length;) {
        std::vector<Edge> moves = is_on_track ? specification.moves(driver.belief()) : std::vector<Edge>();
        std::erase_if(moves, [&](Edge move) { return driver.is_banned(driver.belief(), move.label); });
        const LabelId opening =
            moves.empty() || random.below(usual_length) == 0 ? restart : opening_for(random.pick(moves), specification);
        idle_turns = specification.is_input(opening) ? 0 : idle_turns + 1;
        is_on_track = driver.attempt([&] {
            if (opening == restart && specification.has_grown_large()) {
                driver.finish();
                driver.forget();
            }
            driver.turn(opening);
        });
    }
    driver.attempt([&] { driver.finish(); });
}

void sample(Driver& driver, std::uint64_t seed, Budget& budget) {
    cover_within(driver, short_search, budget);
    walk(driver, driver.inputs() + (driver.specification().is_synced() ? 5000 : 200), seed);
}

}  // namespace lockstep::testing
