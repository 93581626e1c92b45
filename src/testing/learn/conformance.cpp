#include "testing/learn/conformance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

namespace lockstep::testing::learn {
namespace {

// Chances, in percent.
constexpr unsigned walk_goes_on = 60;
constexpr unsigned walk_goes_on_in_sink = 25;
constexpr unsigned walk_is_by_effect = 80;
constexpr unsigned walk_is_steered = 60;
constexpr unsigned separator_follows = 80;
constexpr unsigned separator_is_of_any_state = 10;
constexpr unsigned sink_is_avoided = 75;
constexpr unsigned test_ends_in_sink = 60;
constexpr std::array test_goes_on{10U, 67U, 90U};

constexpr std::size_t draws = 5;
constexpr double steering_force = 1.5;  // in uses, for each factor e of wear

template <class Draw, class Cost>
auto cheapest(const Draw& draw, const Cost& cost) {
    std::array<decltype(draw()), draws> drawn{};
    std::ranges::generate(drawn, draw);
    return std::ranges::min(drawn, {}, cost);
}

}  // namespace

ConformanceSearch::ConformanceSearch(Teacher& teacher, const Hypothesis& hypothesis, Random& random)
    : teacher_(teacher),
      tree_(teacher.tree()),
      hypothesis_(hypothesis),
      random_(random),
      separators_(hypothesis),
      visits_(hypothesis.nodes.size()),
      wear_ahead_(hypothesis.nodes.size()) {
    for (State state = 0; state < hypothesis_.nodes.size(); ++state) {
        const std::vector<State>& targets = hypothesis_.targets[state];
        std::map<std::pair<Reply, State>, Word> groups;
        for (Input input = 0; input < targets.size(); ++input) {
            groups[{hypothesis_.replies[state][input], targets[input]}].push_back(input);
        }
        effects_.emplace_back();
        for (auto& [effect, inputs] : groups) {
            effects_.back().push_back(std::move(inputs));
        }
        is_sink_.push_back(state != 0 && std::ranges::all_of(targets, [&](State target) { return target == state; }));
    }
    std::vector<State> states(tree_.size());
    for (Node node = 1; node < tree_.size(); ++node) {
        const State source = states[tree_.parent(node)];
        states[node] = hypothesis_.targets[source][tree_.input(node)];
        ++visits_[source];
    }
}

/// How well tested the state is. One in which more can happen deserves more visits.
double ConformanceSearch::wear(State state) const {
    const auto effects = static_cast<double>(effects_[state].size());
    return static_cast<double>(visits_[state] + 1) / (effects * std::sqrt(effects));
}

/// Lets walks avoid worn regions that they cannot leave, yet cross a worn state on the way to fresh ones.
void ConformanceSearch::survey() {
    constexpr int reach = 4;
    constexpr double cost_of_step = 0.26;
    for (State state = 0; state < wear_ahead_.size(); ++state) {
        wear_ahead_[state] = std::log(wear(state));
    }
    for (int round = 0; round < reach; ++round) {
        for (State state = wear_ahead_.size(); state-- > 0;) {
            for (const State target : hypothesis_.targets[state]) {
                wear_ahead_[state] = std::min(wear_ahead_[state], wear_ahead_[target] + cost_of_step);
            }
        }
    }
    next_survey_ = tree_.size() + wear_ahead_.size();
}

/// Most inputs of a protocol are refused alike. Drawing an effect first favours the few that make progress.
Input ConformanceSearch::draw_input(bool by_effect) {
    while (true) {
        const Input input = by_effect ? random_.pick(random_.pick(effects_[state_])) : random_.below(tree_.inputs());
        if (!is_sink_[hypothesis_.targets[state_][input]] || !random_.percent(sink_is_avoided)) {
            return input;
        }
    }
}

/// How often the input has followed the last transition in these tests.
std::uint64_t ConformanceSearch::uses(Input input) const {
    const auto found = uses_.find({last_, input});
    return found == uses_.end() ? 0 : found->second;
}

bool ConformanceSearch::agrees_on(Input input) {
    ++uses_[{std::exchange(last_, {state_, input}), input}];
    ++visits_[state_];
    node_ = teacher_.ask(node_, input);
    const State source = std::exchange(state_, hypothesis_.targets[state_][input]);
    return tree_.reply(node_) == hypothesis_.replies[source][input];
}

/// Goes on with the current run if that is shorter than starting again, and tests a new way to the goal besides.
bool ConformanceSearch::agrees_on_way_to(State goal) {
    const Node goal_node = hypothesis_.nodes[goal];
    if (node_ == teacher_.current() && tree_.depth(node_) < longest_run_to_continue) {
        if (const Routes routes(hypothesis_, state_); routes.distance(goal) < tree_.depth(goal_node)) {
            return std::ranges::all_of(routes.word(goal), [this](Input input) { return agrees_on(input); });
        }
    }
    node_ = goal_node;
    state_ = 0;
    last_ = {0, tree_.inputs()};
    for (const Input input : tree_.word(goal_node)) {
        last_ = {state_, input};
        state_ = hypothesis_.targets[state_][input];
    }
    return true;
}

/// A walk may go on in a sink: that may be a state with one input that differs, which no separator has.
bool ConformanceSearch::agrees_on_walk(bool by_effect, double steering) {
    const auto cost = [&](Input input) {
        return static_cast<double>(uses(input)) + steering * wear_ahead_[hypothesis_.targets[state_][input]];
    };
    do {
        if (!agrees_on(cheapest([&] { return draw_input(by_effect); }, cost))) {
            return false;
        }
    } while (random_.percent(is_sink_[state_] ? walk_goes_on_in_sink : walk_goes_on));
    return true;
}

bool ConformanceSearch::agrees_on_separator() {
    State left = random_.percent(separator_is_of_any_state) ? random_.below(visits_.size()) : state_;
    const std::vector<State>& lookalikes = separators_.lookalikes(left);
    if (lookalikes.empty()) {
        return true;
    }
    // Mostly one of the first few.
    State right = lookalikes[random_.below(1 + random_.below(1 + random_.below(lookalikes.size())))];
    for (std::uint32_t rest = separators_.length(left, right); rest > 0; --rest) {
        const Word inputs = separators_.first_inputs(left, right);
        const Input input = cheapest([&] { return random_.pick(inputs); }, [this](Input next) { return uses(next); });
        if (!agrees_on(input)) {
            return false;
        }
        left = hypothesis_.targets[left][input];
        right = hypothesis_.targets[right][input];
    }
    return true;
}

bool ConformanceSearch::passes_test() {
    const Node known = tree_.size();
    if (known >= next_survey_) {
        survey();
    }
    const auto any_state = [this]() -> State { return random_.below(visits_.size()); };
    if (!agrees_on_way_to(cheapest(any_state, [this](State state) { return wear(state); }))) {
        return false;
    }
    const unsigned goes_on = random_.pick(test_goes_on);
    const bool by_effect = random_.percent(walk_is_by_effect);
    const double steering = random_.percent(walk_is_steered) ? steering_force : 0;
    do {
        if (!agrees_on_walk(by_effect, steering) || (random_.percent(separator_follows) && !agrees_on_separator())) {
            return false;
        }
        // A test goes on until it has left the tree, so that each one costs an input.
    } while (node_ < known || (random_.percent(goes_on) && !(is_sink_[state_] && random_.percent(test_ends_in_sink))));
    return true;
}

}  // namespace lockstep::testing::learn
