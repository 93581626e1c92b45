#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "transform/prover/instances.hpp"

namespace lockstep::transform::prover {

/// Looks for a finite model of sentences, or for a proof that they have none. The solver proposes a candidate, the
/// sentences are evaluated on it, and the instances that it violates are added, until it is a model or none is left.
class Search {
  public:
    enum class Outcome : std::uint8_t {
        found,
        refuted,      // at every size
        too_small,    // at the size that was given
        out_of_reach  // of the effort, or of the solvers
    };

    /// Has the last word on a model. After a refusal the search goes on, but can no longer refute.
    using Judge = std::function<bool(const Candidate&)>;

    Search(Vocabulary& vocabulary, Budget& budget) : budget_(budget), universe_(vocabulary, sat_) {}

    /// The sentence must be sealed, and outlive this.
    void require(const Sentence& sentence);

    /// Takes from `effort` for each candidate.
    Outcome run(std::uint64_t& effort, const Judge& judge, std::optional<std::size_t> size = std::nullopt);

  private:
    /// Whether the last solution is a model that the judge accepts. If not, it is ruled out.
    bool examine(const Judge& judge);

    Budget& budget_;
    Sat sat_;
    Universe universe_;
    Choices choices_{universe_, sat_};
    Instances instances_{universe_, choices_, sat_};
    TextSolver texts_{budget_};
    std::vector<const Sentence*> sentences_;
    Binding binding_;
    std::size_t guesses_ = 0;  // the clauses that may have ruled out a real model
};

}  // namespace lockstep::transform::prover
