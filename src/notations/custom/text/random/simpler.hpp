#pragma once

#include <functional>
#include <vector>

#include "notations/custom/text/random/phrase.hpp"

namespace lockstep::custom::text {

using Edit = std::function<void(Phrase& model)>;

/// Ways to leave out a part of this model or to replace it by a smaller one, roughly the boldest first.
std::vector<Edit> simplifications(const Outline& outline);

}  // namespace lockstep::custom::text
