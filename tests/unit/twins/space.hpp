#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <valarray>
#include <vector>

#include "base/random.hpp"
#include "lts/replay.hpp"
#include "lts/system.hpp"

/// Naive twins of the checkers. They follow the manual, and share no code with `src/logic`.
namespace lockstep::twin {

using Set = std::valarray<bool>;

inline bool same(const Set& left, const Set& right) {
    return std::equal(std::begin(left), std::end(left), std::begin(right));
}

/// Applies `step` until that changes nothing.
template <class Function>
Set fixed_point(Set set, const Function& step) {
    for (Set next = step(set); !same(next, set); next = step(set)) {
        set = next;
    }
    return set;
}

struct Action {
    std::string name;
    std::vector<std::string> arguments;

    auto operator<=>(const Action&) const = default;
};

struct Label {
    std::string text;
    bool is_output = false;
    std::vector<Action> actions;  // sorted; `tau` counts as one, and text such as `SEND !1` has none
};

struct Step {
    std::size_t label = 0;
    std::size_t target = 0;
};

/// A whole state space, in which state 0 is initial.
struct Space {
    std::vector<Label> labels;
    std::vector<data::Variable> variables;
    std::vector<std::vector<Step>> steps;
    std::vector<std::vector<data::Value>> values;
    std::map<lts::State, std::size_t> numbers;

    std::size_t size() const { return steps.size(); }
};

/// Gives up, and returns an empty space, on finding more than `most` states.
Space space_of(const lts::System& system, std::size_t most = SIZE_MAX);

/// The run as a space of its own, which has one path.
Space line_of(const Space& space, const lts::Run& run);

/// Mostly the label of some step.
const Label& random_label(const Space& space, Random& random);

}  // namespace lockstep::twin
