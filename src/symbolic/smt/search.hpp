#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>

#include "symbolic/smt/bounded.hpp"
#include "symbolic/smt/ic3.hpp"

namespace lockstep::symbolic::smt {

/// Decides whether a goal is reached, with all methods in turns. What it proves becomes a fact of the circuit.
class Search {
  public:
    struct Outcome {
        std::optional<Stimulus> run;  // a shortest one to the goal, if there is any
        std::string method;
    };

    /// With a `depth` it gives up soon after it has looked that many steps ahead. If the goal can be reached only if
    /// some run has the gate `recurring` true again and again, it also looks for a bound on how often that is.
    Search(Context& context, Circuit& circuit, Goal goal, std::optional<std::size_t> depth,
           std::optional<Term> recurring = std::nullopt);
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;

    /// Works for a short while. False if it has an outcome, or has given up.
    bool advance();

    const std::optional<Outcome>& outcome() const { return outcome_; }

    /// No run with fewer steps than this reaches the goal.
    std::size_t cleared() const;

    /// Takes the caller's word for `cleared`.
    void skip_to(std::size_t steps) { bounded_.skip_to(steps); }

  private:
    enum Method : std::uint8_t { bounded, induction, ic3, liveness, methods };

    Effort share_of(Method method) const;
    bool is_active(Method method) const;
    void book(Method method);
    void catch_up_with(Method prover);
    void advance(Method method);
    void count_further();
    void conclude_by_invariant(const Ic3& prover, Term goal, std::string method);
    void conclude_by_induction();

    Context& context_;
    Circuit& circuit_;
    Goal goal_;
    std::size_t depth_;
    std::optional<Term> recurring_;
    Circuit::Cone cone_;

    BoundedSearch bounded_;
    std::optional<Induction> induction_;
    std::optional<Ic3> ic3_;
    std::optional<Ic3> liveness_;
    Term too_often_ = Terms::falsity;  // its goal: `recurring` is true for time number `times_`
    std::size_t times_ = 1;

    std::array<Effort, methods> spent_{};
    Effort booked_ = 0;  // the context's effort, as far as it is in `spent_`
    std::optional<Outcome> outcome_;
};

}  // namespace lockstep::symbolic::smt
