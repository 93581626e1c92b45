#pragma once

#include <optional>
#include <vector>

#include "base/diagnostic.hpp"
#include "notations/machine/interpreter/snapshot.hpp"

// `start`, `advance`, `drop` and `end` in docs/semantics.md, and the beginning.

namespace lockstep::machine::direct {

/// One way in which a step can go.
struct Outcome {
    Snapshot target;
    std::vector<TransitionId> fired;  // in the order of their actions
    std::optional<Diagnostic> error;  // in place of the target
};

/// What must happen for there to be a step at all.
enum class Need : std::uint8_t { nothing, firing, firing_or_drop };

/// Throws `InputError`.
Snapshot beginning(const Chart& chart);

std::vector<Outcome> start(const Chart& chart, const Snapshot& snapshot, const Events& input,
                           Need need = Need::nothing);
std::vector<Outcome> advance(const Chart& chart, const Snapshot& snapshot, Need need = Need::nothing);

}  // namespace lockstep::machine::direct
