#pragma once

#include <cstdint>

#include "base/budget.hpp"
#include "notations/model.hpp"

namespace lockstep::crosscheck {

/// What a generated program does beyond its model. At rest it ignores each input that is not enabled. Where internal
/// steps can go round for ever, it may stop between two of them, and is then at rest too.
struct Promises {
    notations::Model specification;

    /// A program that may take this many internal steps in a row stops nowhere else.
    std::uint64_t step_limit = 0;
};

Promises promises_for(const lts::Graph& graph, Budget& budget);

}  // namespace lockstep::crosscheck
