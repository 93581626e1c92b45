#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "equivalence/relation.hpp"

/// Naive twins of the relations, written from their definitions.
namespace lockstep::relations {

using equivalence::Relation;

/// `a` and `?b` are inputs, and `!x` and `c(1, true)` outputs. No system has a step `delta` or `diverge`.
enum Action { tau, a, x, b, c, delta, diverge };
constexpr std::array<std::string_view, 6> spellings{"tau", "a", "!x", "?b", "c(1, true)", "delta"};
constexpr bool is_input(Action action) { return action == a || action == b; }

/// The steps of each state. State 0 is initial.
using Lts = std::vector<std::set<std::pair<Action, std::size_t>>>;
using States = std::set<std::size_t>;

/// Whether the relation is a bisimulation or simulation.
constexpr bool relates_states(Relation relation) {
    return relation <= Relation::weak || relation == Relation::simulation;
}

/// The greatest bisimulation or simulation, indexed by a state of `left` and then one of `right`.
using Matrix = std::vector<std::vector<char>>;
Matrix greatest(Relation relation, Lts left, Lts right);

/// Where a system can be at the start, and after one more label, as this relation reads traces.
States start(Relation relation, const Lts& lts);
States after(Relation relation, const Lts& lts, const States& states, Action action);

/// The labels that this relation's traces are made of.
std::vector<Action> observations(Relation relation);

bool can_diverge(const Lts& lts, const States& states);

/// Whether one of the states is stable and has none of the actions.
bool can_refuse(const Lts& lts, const States& states, const std::set<Action>& actions);

struct Answer {
    bool holds = false;
    std::size_t shortest = 0;  // of the traces that show a failure, unless the relation relates states
};

/// Nothing if it takes more than `most` pairs of sets of states.
std::optional<Answer> decide(Relation relation, const Lts& left, const Lts& right, std::size_t most = 300);

}  // namespace lockstep::relations
