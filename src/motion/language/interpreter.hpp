#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "motion/model.hpp"

namespace lockstep::motion {

// The formal semantics.

struct InForce {
    Number value;                     // may be negative
    std::vector<std::size_t> limits;  // the active ones that have this value
};

/// The first division by zero in a condition or a limit that a step has evaluated.
struct ZeroDivisor {
    std::size_t restriction = 0;
    std::optional<std::size_t> limit;  // none if it is in a condition
    ExprId division = 0;
};

/// What holds after a step.
struct Situation {
    Readings readings;
    Activation active;
    std::vector<std::array<std::optional<InForce>, 2>> limits;  // for each target, and each kind
    std::vector<ZeroDivisor> zero_divisors;

    const std::optional<InForce>& in_force(Target target, Kind kind) const {
        return limits[target.number()][static_cast<std::size_t>(kind)];
    }
};

bool is_in_range(const Function& function, const Number& value);

/// Whether each value is in the range of its function.
bool is_in_range(const Model& model, const Readings& readings);

/// The same, and the assumptions hold.
bool is_possible(const Model& model, const Readings& readings);

/// The readings must be in range. With `only`, the other restrictions are left out.
Situation step(const Model& model, const Activation& before, const Readings& readings,
               const std::vector<std::size_t>* only = nullptr);

/// Nothing if it is undefined. A condition is 0 or 1.
std::optional<Number> evaluate(const Model& model, ExprId expr, const Situation& situation);

using Vector = std::array<double, 3>;

/// The request, shortened to the limits in force. Only this is not exact. A request that is not finite gives zero.
Vector output(const Situation& situation, Target target, const Vector& request);

double nearest_double(const Number& number);

}  // namespace lockstep::motion
