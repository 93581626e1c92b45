#pragma once

#include "cli/commands.hpp"
#include "testing/suite/formulas/reader.hpp"
#include "view/results/result_page.hpp"

namespace lockstep::cli {

/// `test`, for a suite of formulas.
Answer test_with_formulas(testing::formulas::SuiteReader& suite, Context& context, view::ResultPage& page);

}  // namespace lockstep::cli
