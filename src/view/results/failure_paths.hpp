#pragma once

#include "notations/model.hpp"
#include "testing/suite/formulas/tester.hpp"

namespace lockstep::view {

/// What a page shows in place of a model: a path from the start for each failed test.
notations::Model paths_of_failures(const testing::formulas::Outcome& outcome);

}  // namespace lockstep::view
