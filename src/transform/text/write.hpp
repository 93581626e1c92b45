#pragma once

#include <string>

#include "transform/draft.hpp"
#include "transform/text/syntax.hpp"

namespace lockstep::transform {

/// A `.rules` file, for a draft that resolves. Its ports come first, and no two sources that others name have one name.
std::string rules_text(const draft::Transformation& transformation);

/// A `.contracts` file with the parts and the formulas of a `.syvolt` file. Throws `InputError`.
std::string contracts_text(const syntax::ContractsFile& file);

}  // namespace lockstep::transform
