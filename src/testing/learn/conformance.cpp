#include "testing/learn/conformance.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace lockstep::testing::learn {
namespace {

// Chances, in percent.
constexpr unsigned walk_goes_on = 60;
constexpr unsigned walk_is_by_effect = 60;
constexpr unsigned sink_is_avoided = 75;
constexpr unsigned test_ends_in_sink = 60;
constexpr std::array test_goes_on{50U, 75U, 90U};

}  // namespace

ConformanceSearch::ConformanceSearch(Teacher& teacher, Hypothesis hypothesis, Random& random)
    : teacher_(teacher), hypothesis_(std::move(hypothesis)), random_(random) {
    for (State state = 0; state < hypothesis_.nodes.size(); ++state) {
        const std::vector<State>& targets = hypothesis_.targets[state];
        std::map<std::pair<Reply, State>, Word> groups;
        for (Input input = 0; input < targets.size(); ++input) {
            groups[{expected(state, input), targets[input]}].push_back(input);
        }
        effects_.emplace_back();
        for (auto& [effect, inputs] : groups) {
            effects_.back().push_back(std::move(inputs));
        }
        is_sink_.push_back(state != 0 && std::ranges::all_of(targets, [&](State target) { return target == state; }));
    }
}

Reply ConformanceSearch::expected(State state, Input input) const {
    return teacher_.tree().reply(teacher_.tree().child(hypothesis_.nodes[state], input));
}

/// Most inputs of a protocol are refused alike. Drawing an effect first favours the few that make progress.
Input ConformanceSearch::draw_input(bool by_effect) {
    while (true) {
        const Input input =
            by_effect ? random_.pick(random_.pick(effects_[state_])) : random_.below(teacher_.tree().inputs());
        if (!is_sink_[hypothesis_.targets[state_][input]] || !random_.percent(sink_is_avoided)) {
            return input;
        }
    }
}

const Word& ConformanceSearch::separator(State state, State other) {
    Word& word = separators_[{state, other}];
    if (word.empty() && state != other) {
        word = *teacher_.tree().witness(hypothesis_.nodes[state], hypothesis_.nodes[other]);
    }
    return word;
}

bool ConformanceSearch::agrees_on(Input input) {
    node_ = teacher_.ask(node_, input);
    const State source = std::exchange(state_, hypothesis_.targets[state_][input]);
    return teacher_.tree().reply(node_) == expected(source, input);
}

bool ConformanceSearch::passes_test() {
    const std::size_t states = hypothesis_.nodes.size();
    state_ = random_.below(states);
    node_ = hypothesis_.nodes[state_];
    const unsigned goes_on = random_.pick(test_goes_on);
    const bool by_effect = random_.percent(walk_is_by_effect);
    const Node known = teacher_.tree().size();
    do {
        do {
            if (!agrees_on(draw_input(by_effect))) {
                return false;
            }
        } while (!is_sink_[state_] && random_.percent(walk_goes_on));
        if (!std::ranges::all_of(separator(state_, random_.below(states)),
                                 [this](Input input) { return agrees_on(input); })) {
            return false;
        }
        // A test goes on until it has left the tree, so that each one costs an input.
    } while (node_ < known || (random_.percent(goes_on) && !(is_sink_[state_] && random_.percent(test_ends_in_sink))));
    return true;
}

}  // namespace lockstep::testing::learn
