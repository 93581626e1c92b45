#pragma once

#include <string>

#include "base/random.hpp"
#include "notations/machine/semantics.hpp"

namespace lockstep::machine {

struct DrawnSemantics {
    std::string text;  // a preset, and perhaps a block with a parameter on each line
    Semantics values;
};

/// A preset as it is, or with other values from the menus, or with expressions too. The values make sense together.
DrawnSemantics random_semantics(Random& random);

}  // namespace lockstep::machine
