#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "symbolic/terms.hpp"

namespace lockstep::symbolic {

/// A term without these variables that tells whether some values in their ranges make the condition true. Nothing if
/// that takes more than about so many new terms.
std::optional<Term> for_some(Terms& terms, std::span<const std::size_t> variables, Term condition,
                             std::size_t most_new_terms);

}  // namespace lockstep::symbolic
