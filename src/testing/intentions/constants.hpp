#pragma once

#include <optional>
#include <string>

#include "testing/intentions/module.hpp"

namespace lockstep::testing::intentions {

/// Computes the parts of an axiom that have no variables, and notes the variables that a condition such as
/// `x == a or x == b` confines to a list.
void fold_constants(Axiom& axiom, Vocabulary& vocabulary);

/// The model's operator of that name on a sort of numbers, if it is seen to differ from the integers' operation `kind`
/// on numbers near zero or at the ends of the sort.
std::optional<std::size_t> unlike_integers(Vocabulary& vocabulary, const std::string& name, Term::Kind kind,
                                           SortId sort);

}  // namespace lockstep::testing::intentions
