#pragma once

#include "base/budget.hpp"

namespace lockstep {

/// The one that `checkpoint` polls on this thread, or null.
Budget* budget_in_use();

/// While it lives, `checkpoint` on this thread polls a budget that another thread made.
class BudgetUse {
  public:
    explicit BudgetUse(Budget& budget);
    BudgetUse(const BudgetUse&) = delete;
    BudgetUse& operator=(const BudgetUse&) = delete;
    ~BudgetUse();

  private:
    Budget* outer_;
};

}  // namespace lockstep
