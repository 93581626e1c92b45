#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "base/budget.hpp"
#include "motion/solver/formulas.hpp"

namespace lockstep::motion {

/// Z3 has answered `unknown`, or has used up the time for one question. The solver can be asked again.
class Undecided : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// Z3 on the reals. It takes some milliseconds to make, so keep one for each thread. At a limit it throws `Stopped`.
class Solver {
    struct Inner;

  public:
    explicit Solver(Budget& budget);
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;
    ~Solver();

    Formulas formulas;

    /// What is added while it lives ends with it. What Z3 has learned of the rest stays.
    class Scope {
      public:
        explicit Scope(Solver& solver);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

      private:
        Inner& inner_;
    };

    void add(Formula fact);

    /// Whether all that was added can hold together with these. Throws `Undecided`.
    bool allows(const std::vector<Formula>& also = {});

    /// In the solution of the last question that had one, even after its scope. An irrational value comes rounded.
    Number value(Formula real);
    bool holds(Formula condition);

  private:
    std::unique_ptr<Inner> inner_;
};

}  // namespace lockstep::motion
