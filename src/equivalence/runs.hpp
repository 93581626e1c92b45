#pragma once

#include "base/budget.hpp"
#include "equivalence/compare.hpp"
#include "equivalence/inclusion.hpp"

namespace lockstep::equivalence {

/// A shortest run of the semantics along a weak trace, of the one model that the labels were joined from.
lts::Run follow(std::span<const LabelId> trace, const notations::Model& model, const JointLabels& labels,
                Budget& budget);

/// The discrepancy in words, with a shortest run along it of each model's semantics. Throws `logic_error` if a model
/// has none.
TraceDifference confirm(const Discrepancy& discrepancy, const std::vector<const notations::Model*>& models,
                        const JointLabels& labels, bool weak, Budget& budget);

}  // namespace lockstep::equivalence
