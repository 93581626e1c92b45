#pragma once

#include <optional>
#include <string>
#include <vector>

#include "motion/language/protocol.hpp"
#include "report/json.hpp"

namespace lockstep::report {

/// `Distance[Actuals](Table, CArm) = 12 cm`, or what is wrong with the reading.
std::string describe_reading(const motion::Model& model, const motion::Layer& layer, std::size_t sensor);

/// Lines on the last move: why it was no step, or else the active restrictions, the limits in force on the target (on
/// all if there is none), zero divisors, and the assumptions and `always` properties that do not hold.
std::vector<std::string> describe_move(const motion::Model& model, const motion::Layer& layer,
                                       std::optional<motion::Target> target);

/// `active`, `missing` and `limits`, with values in base units.
Json move_to_json(const motion::Model& model, const motion::Layer& layer, motion::Target target);

}  // namespace lockstep::report
