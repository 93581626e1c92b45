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
#include "base/verdict.hpp"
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
        rest,        // after it only `side` can be at rest as the last of the `observations` say
    };

    /// What holds of a machine at rest, after some of the trace's labels.
    struct Observation {
        std::size_t after = 0;
        std::string fact;  // `in Open` or `x = 1`
    };

    Ending ending = Ending::step;
    Side side = left;
    lts::Trace trace;
    std::vector<std::string> refused;
    std::vector<std::string> allowed;  // for `step`: what the other side can do in place of the last label
    std::vector<Observation> observations;

    /// A run of each model's semantics along the trace, as far as that model can follow it, in its own labels.
    std::array<lts::Run, 2> runs;
};

struct Comparison {
    bool holds = false;

    /// False if the outcome may rest on conditions that a model leaves unknown.
    bool is_certain = true;

    Verdict verdict() const { return !is_certain ? Verdict::inconclusive : holds ? Verdict::pass : Verdict::fail; }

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

    /// For two readings of one machine: whether its configuration and variables at rest count, beside its labels.
    bool sees_rest = false;
};

/// Whether LEFT is equivalent to RIGHT, or refines it. Throws `Stopped` if a limit comes before the verdict.
Comparison compare(const notations::Model& left_model, const notations::Model& right_model, const Question& question,
                   Budget& budget, Diagnostics& diagnostics);

}  // namespace lockstep::equivalence
