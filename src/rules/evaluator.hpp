#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "rules/program.hpp"
#include "rules/terms.hpp"

namespace lockstep::rules {

/// How many calls may be open at once, and how many one question may take, counting each try of a tabled goal and each
/// of its answers. Past either an evaluator throws `InputError`, at the clause that it was in.
constexpr std::size_t max_call_depth = 100'000;
constexpr std::uint64_t max_calls = 20'000'000;

/// Rows of one length, which may be zero.
struct Answers {
    std::size_t count = 0;
    std::vector<Term> cells;

    std::span<const Term> operator[](std::size_t row) const {
        return std::span(cells).subspan(row * (cells.size() / count), cells.size() / count);
    }
};

/// Runs a program on one model. It belongs to one thread at a time, as its `Terms` do.
///
/// A fault is an `InputError` located in the program. Long work calls `poll_current_budget`. After either exception
/// the evaluator can be asked again.
class Evaluator {
  public:
    virtual ~Evaluator() = default;

    virtual Term apply(DefinitionId function, std::span<const Term> arguments) = 0;

    /// Each answer once, in no particular order.
    virtual Answers solve(DefinitionId relation, std::span<const Term> inputs) = 0;
};

}  // namespace lockstep::rules
