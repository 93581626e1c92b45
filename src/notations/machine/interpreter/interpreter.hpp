#pragma once

#include <memory>

#include "lts/system.hpp"
#include "notations/machine/chart.hpp"
#include "notations/machine/vocabulary.hpp"

namespace lockstep::machine {

/// The formal semantics of a complete chart, as docs/semantics.md gives it. Rule i is transition i, and a step's rule
/// is the first that it fires. Throws `InputError` for an error at the beginning.
std::unique_ptr<lts::System> interpret(std::shared_ptr<const Chart> chart,
                                       std::shared_ptr<const Vocabulary> vocabulary);

}  // namespace lockstep::machine
