#pragma once

#include <functional>

#include "engines/ledger.hpp"

namespace lockstep::engines {

/// Searches the whole model, and once that has passed its head start calls `on_growth`, on any thread. From then on it
/// also searches the slices, in turns, and the whole model only if a property has no slice or the slices save little.
///
/// The extent has counts only if the search of the whole model was the one to end, and tells of any limit.
explore::Extent answer_explicitly(Ledger& ledger, Budget& budget, std::function<void()> on_growth);

}  // namespace lockstep::engines
