#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "transform/prover/candidate.hpp"
#include "transform/prover/sat.hpp"

namespace lockstep::symbolic::smt {
class WatchedZ3;
}

namespace lockstep::transform::prover {

/// An equation over the attributes of elements, which is to be true or false.
struct TextFact {
    const Equation* equation = nullptr;
    bool holds = true;
    Literal literal = always;  // which says so
};

using TextFacts = std::vector<TextFact>;

struct TextConflict {
    TextFacts facts;
    bool is_certain = true;  // or else no values were found for them, though there may be some
};

/// Finds attribute values. Substitution settles most questions, and Z3 gets the rest.
class TextSolver {
  public:
    explicit TextSolver(Budget& budget) : budget_(budget) {}

    /// Gives the candidate values of the right types, or empty ones, that meet all facts.
    std::optional<TextConflict> solve(const TextFacts& facts, Candidate& candidate);

  private:
    /// Its values are yet to be checked.
    std::optional<TextConflict> ask_z3(const TextFacts& facts, Candidate& candidate);

    Budget& budget_;
    std::shared_ptr<symbolic::smt::WatchedZ3> z3_;  // made when it is first needed, which takes a while
    Values from_z3_;                                // the next question is often much the same
};

}  // namespace lockstep::transform::prover
