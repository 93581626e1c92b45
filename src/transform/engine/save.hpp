#pragma once

#include <cstddef>
#include <vector>

#include "base/diagnostic.hpp"
#include "transform/engine/run.hpp"

namespace lockstep::transform {

/// The output of a layer, as a file holds it.
struct Saved {
    metamodel::Model model;
    std::vector<ObjectId> numbers;  // for each object of the run: its number in the model, or `unbound`
    std::size_t left_out = 0;       // objects of this output that no root contains
};

/// Applies containment, bounds of one, opposites, sequencers and the attributes' types, as docs/transform.md says. It
/// warns of all that is lost by that, and if the result does not conform. Throws `Stopped`.
Saved save(const Run& run, LayerId layer, Diagnostics& diagnostics, Budget& budget);

/// Warns of rules where another witness would give an object other values. It tries a few for each firing.
void warn_of_witnesses(const Run& run, Diagnostics& diagnostics, Budget& budget);

}  // namespace lockstep::transform
