#pragma once

#include <memory>
#include <set>
#include <string>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "lts/relabelling.hpp"
#include "lts/subject.hpp"
#include "notations/model.hpp"

namespace lockstep::testing {

/// A model in any notation as test intentions see it. Only the states that are asked about are found.
///
/// A state is at rest if it has no output and no internal step, or only internal steps that go round for ever.
/// `outputs` is as for ioco. Throws `InputError` for a model without directions, and so does the subject where the
/// model does not come to rest. The budget and the diagnostics must outlive it.
std::unique_ptr<lts::Subject> subject_of(notations::Model model, const lts::Relabelling& relabelling,
                                         const std::set<std::string>& outputs, Budget& budget,
                                         Diagnostics& diagnostics);

}  // namespace lockstep::testing
