#include "testing/learn/conformance.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace lockstep::testing::learn {
namespace {

// Chances, in percent.
constexpr unsigned walk_goes_on = 70;
constexpr unsigned walk_is_by_effect = 90;
constexpr unsigned separator_is_of_any_state = 40;
constexpr unsigned sink_is_avoided = 75;
constexpr unsigned test_ends_in_sink = 60;
constexpr std::array test_goes_on{35U, 67U, 87U};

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
    find_separators();
}

/// Each word is kept once, so that the long one between two similar states is drawn as often as a common one.
void ConformanceSearch::find_separators() {
    const std::vector<Node>& nodes = hypothesis_.nodes;
    std::vector<std::set<Word>> by_state(nodes.size());
    std::set<Word> all;
    for (State state = 0; state < nodes.size(); ++state) {
        poll_current_budget();
        for (State other = state + 1; other < nodes.size(); ++other) {
            const Word word = *teacher_.tree().witness(nodes[state], nodes[other]);
            by_state[state].insert(word);
            by_state[other].insert(word);
            all.insert(word);
        }
        separators_.emplace_back(by_state[state].begin(), by_state[state].end());
    }
    all_separators_.assign(all.begin(), all.end());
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

/// Of a few inputs drawn, the one that has least often followed the last transition.
Input ConformanceSearch::draw_fresh_input(bool by_effect) {
    constexpr int draws = 3;
    std::array<Input, draws> drawn{};
    std::ranges::generate(drawn, [&] { return draw_input(by_effect); });
    return std::ranges::min(drawn, {}, [this](Input input) { return uses_[{last_, input}]; });
}

bool ConformanceSearch::agrees_on_separator() {
    if (all_separators_.empty()) {
        return true;
    }
    const Word& word = random_.pick(random_.percent(separator_is_of_any_state) ? all_separators_ : separators_[state_]);
    return std::ranges::all_of(word, [this](Input input) { return agrees_on(input); });
}

bool ConformanceSearch::agrees_on(Input input) {
    ++uses_[{std::exchange(last_, {state_, input}), input}];
    node_ = teacher_.ask(node_, input);
    const State source = std::exchange(state_, hypothesis_.targets[state_][input]);
    return teacher_.tree().reply(node_) == expected(source, input);
}

bool ConformanceSearch::passes_test() {
    state_ = random_.below(hypothesis_.nodes.size());
    last_ = {state_, teacher_.tree().inputs()};
    node_ = hypothesis_.nodes[state_];
    const unsigned goes_on = random_.pick(test_goes_on);
    const bool by_effect = random_.percent(walk_is_by_effect);
    const Node known = teacher_.tree().size();
    do {
        do {
            if (!agrees_on(draw_fresh_input(by_effect))) {
                return false;
            }
        } while (!is_sink_[state_] && random_.percent(walk_goes_on));
        if (!agrees_on_separator()) {
            return false;
        }
        // A test goes on until it has left the tree, so that each one costs an input.
    } while (node_ < known || (random_.percent(goes_on) && !(is_sink_[state_] && random_.percent(test_ends_in_sink))));
    return true;
}

}  // namespace lockstep::testing::learn
