#pragma once

#include <absl/container/node_hash_map.h>

#include <vector>

#include "transform/prover/choices.hpp"

namespace lockstep::transform::prover {

/// Sentences as clauses, written only as far as wrong candidates make it necessary.
class Instances {
  public:
    Instances(Universe& universe, Choices& choices, Sat& sat) : universe_(universe), choices_(choices), sat_(sat) {}

    /// The sentence must be sealed, and outlive this.
    Literal literal_of(const Sentence& sentence, Binding& binding);

    /// The last solution takes the sentence to be `believed`, which it is not in `candidate`. Adds clauses that tell.
    void refine(const Sentence& sentence, bool believed, const Candidate& candidate, Binding& binding);

  private:
    /// A sentence with its free variables bound, and without its negation.
    struct Instance {
        Literal literal = 0;
        std::optional<Choices::Id> first_choice;  // once it has been believed
    };

    Instance& instance_of(const Sentence& sentence, Binding& binding);
    std::vector<Literal> conjuncts(const Sentence& sentence, Binding& binding);
    void refine_witness(const Sentence& sentence, const Instance& instance, const Candidate& candidate,
                        Binding& binding);
    void refine_absence(const Sentence& sentence, Literal occurs, const Candidate& candidate, Binding& binding);

    Universe& universe_;
    Choices& choices_;
    Sat& sat_;
    absl::node_hash_map<std::pair<const Sentence*, std::vector<Element>>, Instance> instances_;
};

}  // namespace lockstep::transform::prover
