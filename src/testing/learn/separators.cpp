#include "testing/learn/separators.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/budget.hpp"

namespace lockstep::testing::learn {

Separators::Separators(const Hypothesis& hypothesis) : hypothesis_(hypothesis) {
    const State states = hypothesis.nodes.size();
    const Input inputs = hypothesis.targets.front().size();
    lengths_.assign(states, std::vector<std::uint32_t>(states));
    std::vector<std::pair<State, State>> open;
    for (State left = 0; left < states; ++left) {
        for (State right = 0; right < left; ++right) {
            open.emplace_back(left, right);
        }
    }
    // For each state, the others with the number of inputs that start a word.
    std::vector<std::vector<std::pair<Input, State>>> found(states);
    for (std::uint32_t length = 1; !open.empty(); ++length) {
        poll_current_budget();
        std::erase_if(open, [&](std::pair<State, State> pair) {
            const auto [left, right] = pair;
            Input starts = 0;
            for (Input input = 0; input < inputs; ++input) {
                starts += starts_word(left, right, input, length) ? 1 : 0;
            }
            if (starts > 0) {
                lengths_[left][right] = lengths_[right][left] = length;
                found[left].emplace_back(starts, right);
                found[right].emplace_back(starts, left);
            }
            return starts > 0;
        });
    }
    for (State state = 0; state < states; ++state) {
        std::ranges::sort(found[state], {}, [&](std::pair<Input, State> other) {
            return std::tuple(states - length(state, other.second), other);
        });
        lookalikes_.emplace_back(found[state].size());
        std::ranges::transform(found[state], lookalikes_.back().begin(), &std::pair<Input, State>::second);
    }
}

bool Separators::starts_word(State left, State right, Input input, std::uint32_t length) const {
    return length == 1 ? hypothesis_.replies[left][input] != hypothesis_.replies[right][input]
                       : lengths_[hypothesis_.targets[left][input]][hypothesis_.targets[right][input]] == length - 1;
}

Word Separators::first_inputs(State left, State right) const {
    Word inputs;
    for (Input input = 0; input < hypothesis_.targets[left].size(); ++input) {
        if (starts_word(left, right, input, length(left, right))) {
            inputs.push_back(input);
        }
    }
    return inputs;
}

}  // namespace lockstep::testing::learn
