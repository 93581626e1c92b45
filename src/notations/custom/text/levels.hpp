#pragma once

#include <compare>
#include <cstddef>

#include "notations/custom/grammar.hpp"

namespace lockstep::custom::text {

/// What the operators around a phrase ask of it. An operator to its left would take the first operand of each looser
/// production along its left edge, so those must have at least the level `left`; and likewise for `right`. A production
/// that has no operand at that edge is free, which lets `a == not b` through.
struct Floor {
    std::size_t left = 0;
    std::size_t right = 0;

    auto operator<=>(const Floor&) const = default;
};

/// Whether the first item is the production's own sort.
bool is_open_left(const Production& production, std::size_t sort);
bool is_open_right(const Production& production, std::size_t sort);

bool admits(Floor floor, const Production& production, std::size_t sort);

/// The floor for the item at `place` of a production that stands on `floor`.
Floor floor_of_item(Floor floor, const Production& production, std::size_t sort, std::size_t place);

}  // namespace lockstep::custom::text
