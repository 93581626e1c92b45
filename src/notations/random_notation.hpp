#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/random.hpp"

namespace lockstep::custom {
struct Language;
}

namespace lockstep::notations {

struct RandomModel {
    std::string text;
    std::function<std::vector<RandomModel>()> simplified;  // some of them may not be valid
    std::set<std::string> productions;                     // that it uses, if it was drawn from a grammar
};

/// How to draw small models of a notation.
struct RandomNotation {
    std::string extension;

    /// A valid model. Throws `Stopped` if it cannot find any.
    std::function<RandomModel(Random& random)> draw;

    /// Null for a built-in notation.
    std::shared_ptr<const custom::Language> language;
    std::vector<std::string> productions;
};

}  // namespace lockstep::notations
