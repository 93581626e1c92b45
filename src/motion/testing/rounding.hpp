#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "motion/model.hpp"

namespace lockstep::motion {

/// The nearest multiple of 10^-decimals.
Number rounded(const Number& value, int decimals);

/// Evaluates a model in doubles with a bound on the error, to find where a correct program could go another way than
/// the exact semantics.
class Rounding {
  public:
    struct Estimate {
        double value = 0;  // a condition is 0 or 1
        double error = 0;  // 0 if each order of evaluation gives just this value
        bool is_undefined = false;
        std::optional<ExprId> doubt;  // a comparison that is too close to call, or a number too close to zero
    };

    explicit Rounding(const Model& model) : model_(model), known_(model.exprs.size()) {}

    /// The readings must live while it is asked about them.
    void assume(const Readings& readings) {
        readings_ = &readings;
        ++round_;
    }

    Estimate estimate(ExprId expr);

    /// What leaves in doubt whether some restriction is active, or whether its limit is a stop.
    std::optional<ExprId> doubt();

  private:
    Estimate work_out(ExprId id);
    Estimate clear_of_zero(ExprId expr);
    Estimate connect(const Expr& expr);
    Estimate compare(ExprId id, const Estimate& a, const Estimate& b) const;

    const Model& model_;
    const Readings* readings_ = nullptr;
    std::uint64_t round_ = 0;
    std::vector<std::pair<std::uint64_t, Estimate>> known_;  // with the round that it is of
};

}  // namespace lockstep::motion
