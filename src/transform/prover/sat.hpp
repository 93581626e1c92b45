#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace CaDiCaL {  // NOLINT(readability-identifier-naming)
class Solver;
}

namespace lockstep::transform::prover {

/// A variable, or its negation by `-`.
using Literal = int;

constexpr Literal always = 1;

/// A propositional solver that keeps what it has learned, and makes a variable true only when it has to.
class Sat {
  public:
    Sat();
    ~Sat();

    std::size_t size() const { return variables_; }
    Literal add_variable() { return ++variables_; }
    void add(std::span<const Literal> clause);
    void add(std::initializer_list<Literal> clause) { add(std::span(clause.begin(), clause.end())); }
    void add_at_most_one(std::span<const Literal> literals);

    /// A literal that equals the conjunction.
    Literal all_of(std::vector<Literal> literals);
    Literal any_of(std::vector<Literal> literals);

    /// None if a short while does not tell.
    std::optional<bool> solve(std::span<const Literal> assumptions);

    /// Straight after a refutation: whether it used this assumption.
    bool is_blamed(Literal assumption);

    /// In the last solution. None if the literal is newer.
    std::optional<bool> value(Literal literal) const;
    bool is_true(Literal literal) const { return value(literal) == true; }

  private:
    std::unique_ptr<CaDiCaL::Solver> solver_;
    Literal variables_ = always;
    std::vector<bool> solution_;
};

}  // namespace lockstep::transform::prover
