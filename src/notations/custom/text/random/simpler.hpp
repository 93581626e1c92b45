#pragma once

#include <vector>

#include "notations/custom/text/random/phrase.hpp"

namespace lockstep::custom::text {

/// Models of the same grammar with a part left out or replaced by a smaller one, roughly the smallest first.
std::vector<Phrase> simpler(Phrase model);

}  // namespace lockstep::custom::text
