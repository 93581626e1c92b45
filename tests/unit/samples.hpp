#pragma once

#include <array>
#include <string>

#include "base/random.hpp"
#include "lts/relabelling.hpp"
#include "notations/model.hpp"

namespace lockstep::test {

/// A model that has a kernel.
struct Sample {
    notations::Model model;
    std::string text;
};

inline const std::array<std::string, 3> lowered_notations{"pedal", "machine", "scxml"};

notations::Model machine_model(const std::string& text);

/// An SCXML document is written from a random machine.
Sample random_sample(const std::string& notation, Random& random);

/// Hides some actions, and gives others the same name.
lts::Relabelling random_relabelling(const lts::Alphabet& labels, Random& random);

}  // namespace lockstep::test
