#pragma once

#include <optional>
#include <vector>

#include "data/expr.hpp"

// Builds plain expressions, and simplifies them by what their constants and ranges tell.

namespace lockstep::data {

inline bool is_true(const Expr& expr) { return expr.op == Op::constant && expr.value != 0; }
inline bool is_false(const Expr& expr) { return expr.op == Op::constant && expr.value == 0; }

Expr negated(Expr condition);
Expr all_of(std::vector<Expr> conditions);
Expr any_of(std::vector<Expr> conditions);
Expr both(Expr first, Expr second);
Expr either(Expr first, Expr second);

Expr equals(Expr a, Expr b);
Expr equals(Expr a, Value b);
Expr less(Expr a, Expr b);
Expr at_most(Expr a, Expr b);

/// For `add`, `subtract`, `multiply`, `divide` and `modulo`.
Expr calculated(Op op, Expr a, Expr b);

Expr choice(Expr condition, Expr then, Expr otherwise);

/// The expression's operation on other operands, which have the same values.
Expr rebuilt(const Expr& expr, std::vector<Expr> operands);

/// The values that an arithmetic operation can give. Null if they may pass `max_magnitude`.
TypePtr range_of(Op op, const Type& a, const Type& b);

/// The least type with the values of two integer types, or of two types that are the same.
TypePtr hull_of(const TypePtr& a, const TypePtr& b);

}  // namespace lockstep::data
