#pragma once

#include "base/diagnostic.hpp"
#include "transform/contract.hpp"
#include "transform/transformation.hpp"

namespace lockstep::transform {

/// Conditions compare texts, before they are saved. This warns where a reader of the contract could expect otherwise.
void warn_of_misleading_texts(const Contract& contract, const Transformation& transformation, Diagnostics& diagnostics);

}  // namespace lockstep::transform
