#pragma once

#include <functional>
#include <map>
#include <vector>

#include "data/expr.hpp"

// Turns checked expressions of the whole language into plain ones.

namespace lockstep::data {

/// A value of any type, with a plain expression for each cell.
using Flat = std::vector<Expr>;

/// What the leaves of an expression become.
struct Substitution {
    std::function<Expr(std::size_t cell, Moment moment)> variable;
    std::function<Expr(std::size_t state)> active;

    /// Is given each value that will be used more than once, and may return a name for it.
    std::function<Expr(Expr value)> share;

    std::map<Value, Flat> locals;
};

struct Flattened {
    Flat cells;  // of no use where there is a fault, but still in range
    Expr fault;  // whether `compute` throws
};

Flattened flatten(const Expr& expr, const Substitution& substitution);

/// The same, but an integer need not be in range where there is a fault.
Flattened flatten_unchecked(const Expr& expr, const Substitution& substitution);

/// Where a place may be: its first cell, and the condition for that.
struct Places {
    std::vector<std::pair<std::size_t, Expr>> starts;
    Expr fault;
};

Places flatten_place(const Expr& place, const Substitution& substitution);

Flat flat_constant(const TypePtr& type, std::span<const Value> cells);
Expr equal_cells(const Flat& a, const Flat& b);

}  // namespace lockstep::data
