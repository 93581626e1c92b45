#pragma once

#include <string>
#include <vector>

#include "notations/random_notation.hpp"

namespace lockstep::motion {

/// Text with enough structure to be made simpler.
struct Phrase {
    std::string form;  // with `{}` for each part; further parts follow it
    std::vector<Phrase> parts;
    std::string construct;  // if it counts as one

    /// The simplest text of its type, if it has a type. A part of the same type can take its place too.
    std::string simplest;
    bool is_optional = false;
};

notations::RandomModel as_model(const Phrase& whole);

}  // namespace lockstep::motion
