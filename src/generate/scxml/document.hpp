#pragma once

#include <string>

#include "generate/artifact.hpp"
#include "notations/machine/chart.hpp"

namespace lockstep::generate {

/// `name` is that of the model's file. Throws `InputError` for what SCXML cannot express.
Artifact to_scxml(const machine::Chart& chart, const std::string& name, std::span<const logic::Property> properties);

/// Whether it would not throw.
bool fits_scxml(const machine::Chart& chart);

}  // namespace lockstep::generate
