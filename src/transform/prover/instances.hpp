#pragma once

#include <absl/container/node_hash_map.h>

#include <vector>

#include "transform/prover/universe.hpp"

namespace lockstep::transform::prover {

/// Sentences as clauses, written only as far as wrong candidates make it necessary.
///
/// Any model of the sentences, of whatever size, satisfies the clauses. Each "there is" has a new element for each of
/// its variables, and chooses between that one and the older ones. So go through the elements by age: a new one
/// exists, and stands for the model's object, just if no older one stands for it already.
class Instances {
  public:
    Instances(Universe& universe, Sat& sat) : universe_(universe), sat_(sat) {}

    /// The sentence must be sealed, and outlive this.
    Literal literal_of(const Sentence& sentence, Binding& binding);

    /// The last solution takes the sentence to be `believed`, which it is not in `candidate`. Adds clauses that tell.
    void refine(const Sentence& sentence, bool believed, const Candidate& candidate, Binding& binding);

    /// How many steps of "there is" lead to an element.
    std::size_t depth(Element element) const { return depths_[element]; }

  private:
    struct Option {
        Element element = 0;
        Literal is_taken = always;
    };

    /// A sentence with its free variables bound, and without its negation.
    struct Instance {
        Literal literal = 0;
        std::vector<std::vector<Option>> options;  // for each variable, once it has been believed
    };

    Instance& instance_of(const Sentence& sentence, Binding& binding);
    std::vector<Literal> conjuncts(const Sentence& sentence, Binding& binding);
    void add_options(const Sentence& sentence, Instance& instance, Binding& binding);
    void demand_of_all_options(const Sentence& sentence, const Instance& instance, const Atom& atom, Binding& binding);
    void refine_witness(const Sentence& sentence, const Instance& instance, const Candidate& candidate,
                        Binding& binding);
    void refine_absence(const Sentence& sentence, Literal occurs, const Candidate& candidate, Binding& binding);

    Universe& universe_;
    Sat& sat_;
    absl::node_hash_map<std::pair<const Sentence*, std::vector<Element>>, Instance> instances_;
    std::vector<std::size_t> depths_;
};

}  // namespace lockstep::transform::prover
