#pragma once

#include <gmpxx.h>

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace lockstep::motion {

/// Exact, and in the base units: millimetres, degrees and seconds.
using Number = mpq_class;

/// The powers of the base units.
struct Dimension {
    int length = 0;
    int angle = 0;
    int time = 0;

    bool operator==(const Dimension&) const = default;
};

enum class Movement : std::uint8_t { rotation, translation };
constexpr std::array<std::string_view, 2> movement_names{"Rotation", "Translation"};

enum class Kind : std::uint8_t { absolute, relative };
constexpr std::array<Kind, 2> kinds{Kind::absolute, Kind::relative};
constexpr std::array<std::string_view, 2> kind_names{"absolute", "relative"};

struct Target {
    std::size_t object = 0;
    Movement movement = Movement::rotation;

    auto operator<=>(const Target&) const = default;

    /// From 0 to twice the number of objects.
    std::size_t number() const { return 2 * object + static_cast<std::size_t>(movement); }
    static Target numbered(std::size_t number) { return {number / 2, static_cast<Movement>(number % 2)}; }
};

struct Declared {
    std::string name;
    Location location;
};

/// What the notation calls a `model`: one view of where the objects are.
struct Geometry : Declared {
    bool is_user_dependent = false;
};

/// A geometric function. Number 0 is `Distance`.
struct Function : Declared {
    std::size_t arity = 0;
    bool is_symmetric = false;
    Dimension dimension;
    std::optional<Number> low;  // both included
    std::optional<Number> high;
};

/// A function in a geometry on certain objects, which are in the order of their declarations if it is symmetric. There
/// is one for each that the file uses. The distance from an object to itself is the number zero, and no sensor.
struct Sensor {
    std::size_t function = 0;
    std::size_t geometry = 0;
    std::vector<std::size_t> objects;

    auto operator<=>(const Sensor&) const = default;
};

/// A place in `Model::exprs`. Operands come before what uses them, and may be shared.
using ExprId = std::uint32_t;

/// An expression is *undefined* if it evaluates a division by zero. Each operation evaluates all its operands, but
/// `conjunction` and `disjunction` go from left to right and stop at the first that settles them.
struct Expr {
    enum class Op : std::uint8_t {
        // Numbers
        number,  // `number`
        sensor,  // `index`
        negative,
        add,
        subtract,
        multiply,
        divide,
        min,  // of two or more
        max,
        abs,

        // Conditions
        less,
        less_equal,
        equal,
        negation,
        conjunction,  // of any number, so that `true` and `false` are these two
        disjunction,

        // Only in properties
        active,   // the restriction `index`
        below,    // the `kind` limit in force on the target with number `index` is there, and less than the operand
        at_most,  // the same, or equal to it
    };

    Op op = Op::number;
    Location location;
    std::vector<ExprId> operands;
    Number number;
    std::size_t index = 0;
    Kind kind = Kind::absolute;
    Dimension dimension;  // of a number
};

/// While its restriction is active. An undefined value counts as zero.
struct Limit {
    Location location;
    std::size_t restriction = 0;
    Kind kind = Kind::absolute;
    std::vector<Target> targets;  // no two are the same
    ExprId value = 0;
};

/// It is active if `activation` holds or is undefined. Otherwise, with a `deactivation`, it is active if it was and
/// `deactivation`, which is only then evaluated, is false or undefined.
struct Restriction : Declared {
    ExprId activation = 0;
    std::optional<ExprId> deactivation;
    std::vector<std::size_t> limits;
};

/// Only readings in which the condition is defined and holds are thought possible. A running program does not check it.
struct Assumption : Declared {
    ExprId condition = 0;
};

/// About the situation after each step of every run, or with `is_goal` after some step. An undefined condition is
/// false.
struct Property : Declared {
    std::string text;
    bool is_goal = false;
    ExprId condition = 0;
};

/// A `.motion` file with its names resolved and its units checked. Constants and named expressions are written out,
/// and arithmetic on literals is done, unless it divides by zero.
struct Model {
    std::shared_ptr<const Source> source;
    std::vector<Declared> objects;
    std::vector<Geometry> geometries;
    std::vector<Function> functions;
    std::vector<Sensor> sensors;
    std::vector<Expr> exprs;  // at most 1,000 deep
    std::vector<Restriction> restrictions;
    std::vector<Limit> limits;
    std::vector<Assumption> assumptions;
    std::vector<Property> properties;
    std::vector<std::string> units;  // those that the file uses, the most used first

    std::size_t targets() const { return 2 * objects.size(); }
    const Function& function_of(std::size_t sensor) const { return functions[sensors[sensor].function]; }
    bool is_user_dependent(std::size_t sensor) const { return geometries[sensors[sensor].geometry].is_user_dependent; }
};

/// A value for each sensor.
using Readings = std::vector<Number>;

/// For each restriction, whether it is active. At the start none is.
using Activation = std::vector<bool>;

}  // namespace lockstep::motion
