#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <functional>
#include <string>

#include "motion/solver/formulas.hpp"
#include "motion/solver/slice.hpp"

namespace lockstep::motion {

/// The limit in force of one kind.
struct Least {
    Formula exists = Formulas::no;
    Formula value = Formulas::no;  // a real, which means nothing unless it exists
};

/// One step as formulas, which are built when they are first asked for.
class Moment {
  public:
    /// The formula for a sensor, or for whether a restriction with a `deactivation` was active before.
    using Leaves = std::function<Formula(std::size_t)>;

    Moment(const Dependencies& dependencies, Formulas& formulas, Leaves reading, Leaves was_active);

    /// With new variables for both, whose names end in `suffix`.
    Moment(const Dependencies& dependencies, Formulas& formulas, const std::string& suffix = {});

    const Dependencies& dependencies() const { return dependencies_; }
    const Model& model() const { return dependencies_.model(); }
    Formulas& formulas() const { return f_; }

    Formula reading(std::size_t sensor);
    Formula was_active(std::size_t restriction);

    /// The readings of the slice are in range, and its assumptions hold.
    Formula possible(const Slice& slice);

    /// A real or a condition, which means nothing where it is undefined.
    Formula value(ExprId expr) { return meaning(expr).value; }
    Formula undefined(ExprId expr) { return meaning(expr).undefined; }

    /// It is defined and true.
    Formula holds(ExprId condition) { return f_.all({f_.negation(undefined(condition)), value(condition)}); }

    /// After the step the restriction is active, or it is not, whatever it was before.
    Formula switches_on(std::size_t restriction);
    Formula switches_off(std::size_t restriction);
    Formula active(std::size_t restriction);

    Formula applies(std::size_t limit) { return active(model().limits[limit].restriction); }
    Formula limit(std::size_t limit);

    /// Of those among the limits that have the kind.
    Least least(const Numbers& limits, Kind kind);

    /// The limit applies, and none of its kind among the rivals applies and is less.
    Formula is_least(std::size_t limit, const Numbers& rivals);

    /// One of the limits of that kind applies and is less than the bound, or with `or_equal` equal to it.
    Formula some_below(const Numbers& limits, Kind kind, Formula bound, bool or_equal);

  private:
    struct Meaning {
        Formula value = Formulas::no;
        Formula undefined = Formulas::no;
    };

    Meaning meaning(ExprId expr);
    Formula operation(const Expr& expr, const std::vector<Formula>& operands);

    const Dependencies& dependencies_;
    Formulas& f_;
    Leaves reading_;
    Leaves was_active_;
    absl::flat_hash_map<std::size_t, Formula> readings_;
    absl::flat_hash_map<std::size_t, Formula> were_active_;
    absl::flat_hash_map<ExprId, Meaning> meanings_;
};

}  // namespace lockstep::motion
