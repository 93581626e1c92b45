#pragma once

#include <memory>

#include "base/diagnostic.hpp"
#include "notations/machine/chart.hpp"
#include "notations/model.hpp"

namespace lockstep::machine {

/// The linked chart of a `.machine` file. Throws `InputError`.
std::shared_ptr<Chart> read(const std::shared_ptr<const Source>& source, const notations::Settings& settings,
                            Diagnostics& diagnostics);

}  // namespace lockstep::machine
