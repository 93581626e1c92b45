#pragma once

#include <algorithm>

#include "lts/system.hpp"

namespace lockstep::lts {

/// Whether a step is an input that a machine ignores.
inline bool is_ignored(const Signature& signature, StateView source, LabelId label, StateView target) {
    return signature.traits.ignores_inputs && signature.labels[label].direction == Direction::input &&
           std::ranges::equal(source, target);
}

/// Whether no step is possible but ignored inputs, in a state other than the error state.
inline bool is_deadlock(const System& system, Walker& walker, StateView state) {
    const Signature& signature = system.signature();
    return std::ranges::all_of(
               walker.moves(state),
               [&](const Move& move) { return is_ignored(signature, state, move.label, move.target); }) &&
           !(signature.traits.error && system.values(state)[*signature.traits.error] != 0);
}

}  // namespace lockstep::lts
