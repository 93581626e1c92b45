#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/diagnostic.hpp"
#include "transform/draft.hpp"

namespace lockstep::transform {

struct LayerRun {
    std::size_t source = 0;
    std::size_t port = 0;             // the source at the head of its chain
    std::optional<LayerId> previous;  // the run before it in that chain
};

/// The order of the original engine, which goes through the file again and again and runs each layer whose
/// predecessors are done. A layer runs once for each of them, and its successors follow its last run. Throws
/// `InputError`.
std::vector<LayerRun> order_layers(const draft::Transformation& draft, Diagnostics& diagnostics);

}  // namespace lockstep::transform
