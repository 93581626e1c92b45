#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "equivalence/relation.hpp"
#include "lts/relabelling.hpp"
#include "lts/replay.hpp"
#include "lts/trace.hpp"
#include "notations/model.hpp"

namespace lockstep::equivalence {

/// Indexes the arrays below.
enum Side : std::uint8_t { left, right };

/// A trace that tells two models apart. It has no `tau` unless the relation is a strong one.
struct TraceDifference {
    enum class Ending : std::uint8_t {
        step,        // only `side` can take its last label, which for ioco is an output or `delta`
        refusal,     // after it LEFT can be stable and refuse all of `refused`, and RIGHT cannot
        divergence,  // after it LEFT can take internal steps for ever, and RIGHT cannot
    };

    Ending ending = Ending::step;
    Side side = left;
    lts::Trace trace;
    std::vector<std::string> refused;
    std::vector<std::string> allowed;  // for `step`: what the other side can do in place of the last label

    /// A run of each model's semantics along the trace, as far as that model can follow it, in its own labels.
    std::array<lts::Run, 2> runs;
};

struct Comparison {
    bool holds = false;

    /// For each side, the labels that only it has.
    std::array<std::vector<std::string>, 2> own_labels;

    /// A shortest one. After a failed bisimulation or simulation there may be none.
    std::optional<TraceDifference> difference;

    /// After a failed bisimulation or simulation: an `.mcf` formula that holds in LEFT and fails in RIGHT.
    std::optional<std::string> formula;
    std::string why_no_formula;
};

struct Question {
    Relation relation = Relation::strong;
    lts::Relabelling relabelling;

    /// Whether the marks `?` and `!` are part of a label's name, as they are between two models of one notation.
    bool marks_count = true;

    /// For ioco, if not empty: the actions that are outputs among those without a direction. The others are inputs.
    std::set<std::string> outputs;

    /// Whether the relations on traces are first tried on the models as they unfold, before both are reduced.
    bool on_the_fly = true;
};

/// Whether LEFT is equivalent to RIGHT, or refines it. Throws `Stopped` if a limit comes before the verdict.
Comparison compare(const notations::Model& left_model, const notations::Model& right_model, const Question& question,
                   Budget& budget, Diagnostics& diagnostics);

}  // namespace lockstep::equivalence
