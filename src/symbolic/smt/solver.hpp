#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.hpp"

namespace lockstep::symbolic::smt {

/// A variable of a solver, counted from 1, or with a minus sign its negation.
using Literal = std::int32_t;

/// Work as Z3 counts it, which is the same in every run. Roughly, a few million are a second.
using Effort = std::uint64_t;

/// Z3, held to a budget: a thread of its own interrupts the solvers at a limit, and they throw `Stopped`.
class Context {
  public:
    explicit Context(Budget& budget);
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    /// Of all its solvers so far.
    Effort effort() const;

  private:
    friend class Solver;
    struct Inner;
    std::unique_ptr<Inner> inner_;
};

/// Clauses that only grow, and questions about them.
class Solver {
  public:
    static constexpr Literal truth = 1;

    explicit Solver(Context& context);
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;
    ~Solver();

    Literal fresh();
    void add(std::span<const Literal> clause);
    void add(std::initializer_list<Literal> clause) { add(std::span(clause)); }

    /// Whether the clauses can hold together with the assumptions.
    bool allows(std::span<const Literal> assumptions);

    /// The same, but gives up after a while, so that others get a turn. Each time it has, it tries for longer.
    std::optional<bool> attempt(std::span<const Literal> assumptions);

    /// After a yes: the literal's value in a solution.
    bool value(Literal literal);

    /// After a no: some of the assumptions that are enough for it, sorted.
    std::vector<Literal> core();

  private:
    struct Inner;
    std::unique_ptr<Inner> inner_;
};

}  // namespace lockstep::symbolic::smt
