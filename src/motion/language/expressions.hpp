#pragma once

#include <vector>

#include "motion/model.hpp"

namespace lockstep::motion {

inline bool is_condition(const Expr& expr) { return expr.op >= Expr::Op::less; }

inline bool is_comparison(const Expr& expr) {
    return expr.op == Expr::Op::less || expr.op == Expr::Op::less_equal || expr.op == Expr::Op::equal;
}

/// The parts of an expression, itself included, operands first.
std::vector<ExprId> parts_of(const Model& model, ExprId whole);

Number power_of_ten(int exponent);

}  // namespace lockstep::motion
