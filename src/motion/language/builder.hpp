#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/diagnostic.hpp"
#include "motion/model.hpp"

namespace lockstep::motion {

/// Adds expressions to a model. It does the arithmetic on literals, and keeps to the limits on size, which also bound
/// the numbers that a step computes.
class Builder {
  public:
    Builder(Model& model, Diagnostics& diagnostics) : model_(model), diagnostics_(diagnostics) {}

    /// Past a limit it reports that, and returns nothing.
    std::optional<ExprId> add(Expr expr);

    /// Whether it has a sensor in it, or speaks of restrictions or limits.
    bool varies(ExprId expr) const { return facts_[expr].varies; }
    bool is_about_limits(ExprId expr) const { return facts_[expr].is_about_limits; }

    /// Drops the expressions and sensors that no restriction, assumption or property uses. Add nothing after this.
    void drop_unused();

  private:
    struct Facts {
        bool varies = false;
        bool is_about_limits = false;
        std::size_t depth = 1;
        std::size_t degree_above = 0;  // at most, as a quotient of two polynomials
        std::size_t degree_below = 0;
    };

    Facts facts_of(const Expr& expr) const;
    void fold(Expr& expr) const;

    Model& model_;
    Diagnostics& diagnostics_;
    std::vector<Facts> facts_;
};

}  // namespace lockstep::motion
