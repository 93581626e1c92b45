#pragma once

#include <compare>
#include <limits>
#include <vector>

#include "testing/intentions/evaluator.hpp"

namespace lockstep::testing::intentions {

/// What the conditions above a formula allow it to be.
struct Limit {
    static constexpr std::int32_t none = std::numeric_limits<std::int32_t>::max();

    std::int32_t events = none;
    std::int32_t depth = none;
    bool branches = true;
    bool negates = true;
    bool is_within_user = false;  // it is part of a formula of `Selection::user`

    auto operator<=>(const Limit&) const = default;

    template <class H>
    friend H AbslHashValue(H hash, const Limit& a) {
        return H::combine(std::move(hash), a.events, a.depth, a.branches, a.negates, a.is_within_user);
    }
};

/// A request for the formulas of an intention.
struct Goal {
    Id intention = 0;
    Limit limit;
    bool needs_word = false;

    bool operator==(const Goal&) const = default;

    template <class H>
    friend H AbslHashValue(H hash, const Goal& a) {
        return H::combine(std::move(hash), a.intention, a.limit, a.needs_word);
    }
};

/// An axiom that has matched a part of the prefix and may match more.
struct Item {
    static constexpr Id here = std::numeric_limits<Id>::max();
    static constexpr Id root = here - 1;

    Id awaited = 0;  // a goal; or else an operator's letter, or `first_event` plus an input
    Id axiom = 0;
    Id step = 0;
    Id callers = root;  // the items that wait for its goal; `here` if they are at the end of the prefix too
    Id goal = 0;
    Limit limit;
    Outline done;  // since the goal was set
    Id copy = 0;   // a word that it is reading
    Id copied = 0;
    Id mark = 0;
    std::uint64_t ways = 0;  // of the axiom's own events
    std::vector<Value> slots;

    auto operator<=>(const Item&) const = default;

    template <class H>
    friend H AbslHashValue(H hash, const Item& a) {
        return H::combine(std::move(hash), a.awaited, a.axiom, a.step, a.callers, a.goal, a.limit, a.done, a.copy,
                          a.copied, a.mark, a.ways, a.slots);
    }
};

}  // namespace lockstep::testing::intentions
