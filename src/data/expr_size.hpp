#pragma once

#include <cstddef>

#include "data/expr.hpp"

namespace lockstep::data {

/// The number of its operations and leaves.
inline std::size_t size_of(const Expr& expr) {
    std::size_t size = 1;
    for (const Expr& operand : expr.operands) {
        size += size_of(operand);
    }
    return size;
}

}  // namespace lockstep::data
