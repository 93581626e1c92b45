#pragma once

#include <cstddef>
#include <optional>

#include "symbolic/smt/unrolling.hpp"

namespace lockstep::symbolic::smt {

/// Looks for a shortest run to a goal, with one step more at a time.
class BoundedSearch {
  public:
    BoundedSearch(Context& context, const Circuit& circuit, Goal goal, const Circuit::Cone& cone)
        : goal_(goal), cone_(cone), unrolling_(context, circuit, Unrolling::Start::initial) {}

    /// No run with fewer steps than this reaches the goal.
    std::size_t cleared() const { return cleared_; }

    /// Works for a short while.
    std::optional<Stimulus> advance();

    /// Takes someone else's word for `cleared`.
    void skip_to(std::size_t steps);

  private:
    Goal goal_;
    const Circuit::Cone& cone_;
    Unrolling unrolling_;
    std::size_t cleared_ = 0;
};

/// Looks for a k such that no k steps that avoid a goal lead to it, wherever they start (Sheeran, Singh and Stålmarck).
/// If no run with fewer than k steps reaches the goal either, none does.
class Induction {
  public:
    Induction(Context& context, const Circuit& circuit, Goal goal, const Circuit::Cone& cone);

    std::size_t k() const { return k_; }
    bool has_succeeded() const { return has_succeeded_; }

    /// Works for a short while.
    void advance();

  private:
    Goal goal_;
    const Circuit::Cone& cone_;
    Unrolling unrolling_;
    std::size_t k_ = 0;
    bool has_succeeded_ = false;
};

}  // namespace lockstep::symbolic::smt
