#pragma once

#include <optional>
#include <vector>

#include "transform/prover/vocabulary.hpp"

namespace lockstep::transform::prover {

/// Sentences that hold of every valid input. They tell what `encloses` is only if `has_indirect_links`.
std::vector<Sentence> input_axioms(Vocabulary& vocabulary, bool has_indirect_links);

/// `Formula::Kind::rooted`, with variables from `first` on.
Sentence is_rooted_in(ClassId root, Variable first, Vocabulary& vocabulary);

/// That an input looks as people write them: what the metamodel's root class can hold is inside one object of it. None
/// if there is no such class.
std::optional<Sentence> is_one_tree(Vocabulary& vocabulary);

}  // namespace lockstep::transform::prover
