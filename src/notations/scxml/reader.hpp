#pragma once

#include <memory>

#include "base/diagnostic.hpp"
#include "notations/machine/chart.hpp"
#include "notations/model.hpp"

namespace lockstep::scxml {

/// Reads an SCXML document as a linked chart, and warns of what it abstracts. Throws `InputError`.
std::shared_ptr<machine::Chart> read(const std::shared_ptr<const Source>& source, const notations::Settings& settings,
                                     Diagnostics& diagnostics);

}  // namespace lockstep::scxml
