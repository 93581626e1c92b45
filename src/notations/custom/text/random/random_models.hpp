#pragma once

#include <memory>

#include "notations/custom/language.hpp"
#include "notations/random_notation.hpp"

namespace lockstep::custom {

/// Draws models from the language's grammar that pass its checks. What it draws depends on the seed alone.
notations::RandomNotation random_notation(const std::shared_ptr<const Language>& language);

}  // namespace lockstep::custom
