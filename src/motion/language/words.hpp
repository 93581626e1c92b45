#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "motion/language/interpreter.hpp"

namespace lockstep::motion {

// How the parts of a model are spelled for users and for programs.

struct Unit {
    std::string name;
    Dimension dimension;
    Number size;  // in base units
};

std::span<const Unit> units();

/// Null if there is none of that name.
const Unit* find_unit(std::string_view name);

/// `a length`, `a plain number`
std::string describe(Dimension dimension);

/// Exactly, from `35`, `-0.25`, `1e-3` or `1/3`. Nothing for other text, or past 2,000 digits or an exponent of 2,000.
std::optional<Number> read_number(std::string_view text);

/// Exactly: `35`, `-0.25`, or `1/3` if no decimal is exact.
std::string spell(const Number& number);

/// In a unit that the model itself uses for that dimension: `18.5 cm`.
std::string spell(const Model& model, const Number& number, Dimension dimension);

/// `CArm[Rotation]`
std::string spell(const Model& model, Target target);

/// `Distance[Actuals](Table, CArm)`
std::string spell_sensor(const Model& model, std::size_t sensor);

/// Of an absolute limit on that movement, or of a relative one.
Dimension dimension_of(Kind kind, Movement movement);

// The labels of the adapter protocol, in base units. A reading lasts until it is set again, and is missing at the
// start. Each `move` is a step on the readings as they are, and has one `speed` as its answer. If any reading is
// missing, out of range or not a number, there is no step: the activation stays, and the speed is zero.

/// `Distance(Actuals, Table, CArm, 120.5)`
std::string reading_label(const Model& model, std::size_t sensor, const std::string& value);

/// `move(CArm, Rotation, 1, 0, 0)`
std::string move_label(const Model& model, Target target, const Vector& request);

/// `speed(CArm, Rotation, 0.5, 0, 0)`
std::string speed_label(const Model& model, Target target, const Vector& speed);

/// The inputs that take a program from its start through these steps, each with this request.
std::vector<std::string> labels_of(const Model& model, std::span<const Readings> steps, Target target,
                                   const Vector& request);

}  // namespace lockstep::motion
