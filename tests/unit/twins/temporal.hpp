#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "space.hpp"

namespace lockstep::twin {

enum class Logic : std::uint8_t { ltl, ctl };

/// An action in a condition. It may leave out its arguments, or have `_` for some.
struct Event {
    Action action;
    std::string text;  // if not empty, the whole label instead
};

/// A formula of LTL or CTL.
struct Temporal {
    enum class Op : std::uint8_t {
        true_,
        false_,
        event,
        enabled,
        deadlock,
        equals,
        differs,
        not_,
        and_,
        or_,
        implies,
        iff,
        next,
        eventually,
        always,
        until,
        weak_until,
        release,
    };
    enum class Paths : std::uint8_t { this_one, all, some };

    Op op = Op::true_;
    std::vector<Temporal> operands;
    Paths paths = Paths::this_one;
    std::vector<Event> events;  // any of them will do
    std::size_t variable = 0;
    data::Value value = 0;

    bool is_atom() const { return op < Op::not_; }
    bool is_temporal() const { return op >= Op::next; }
};

/// `weak` and `strong` have the condition `A` as `goal`, and `enabled(A)` as `premise`.
struct Assumption {
    enum class Kind : std::uint8_t { weak, strong, often, often_if };

    Kind kind = Kind::often;
    Temporal goal;
    Temporal premise;
};

using Fairness = std::vector<Assumption>;

Temporal random_event(const Space& space, Random& random);

/// An atom that is not a constant, or the negation of one.
Temporal random_literal(const Space& space, Random& random);

/// Literals joined by `not`, `and`, `or` and `implies`.
Temporal random_condition(const Space& space, Random& random);

/// A formula with `size` operators.
Temporal random_formula(Logic logic, const Space& space, Random& random, std::size_t size);

/// From one to three assumptions.
Fairness random_fairness(const Space& space, Random& random);

/// Half of the time with the fewest brackets that the manual allows, and otherwise with all.
std::string print(const Temporal& formula, const Space& space, Random& random);

/// Nothing, or ` assuming ...`.
std::string print(const Fairness& fairness, const Space& space, Random& random);

}  // namespace lockstep::twin
