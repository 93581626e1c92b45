#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "transform/prover/text.hpp"

namespace lockstep::transform::prover {

/// Stands for an input object. A sentence's variables have higher numbers than those bound around it.
using Variable = std::uint32_t;

// Both are explained by a `Vocabulary`.
using Sort = std::uint32_t;
using Relation = std::uint32_t;

struct Atom {
    enum class Kind : std::uint8_t {
        sort,
        relation,
        same,
        ascending,  // by any one numbering of the objects, so that a set is not tried in every order
        set,        // the attribute has a value
        text,
    };

    Kind kind = Kind::same;
    std::uint32_t symbol = 0;  // a sort, a relation or an attribute
    std::vector<Variable> arguments;
    Equation equation;  // its unknowns' objects are variables
    bool is_negated = false;

    auto operator<=>(const Atom&) const = default;
};

Atom in_sort(Variable variable, Sort sort);
Atom related(Relation relation, std::vector<Variable> arguments);
Atom same(Variable left, Variable right);
Atom equal_texts(Equation equation);
Atom operator!(Atom atom);

/// A first-order statement about the input: there are objects for `variables` such that all atoms and parts hold. Or,
/// if it is negated, there are none.
struct Sentence {
    std::vector<std::pair<Variable, Sort>> variables;
    std::vector<Atom> atoms;
    std::vector<Sentence> parts;
    bool is_negated = false;

    /// One move in the search for objects that meet the atoms.
    struct Step {
        enum class Kind : std::uint8_t { test, scan, enumerate };

        Kind kind = Kind::test;
        std::uint32_t atom = 0;                        // which is tested, or whose tuples are scanned
        std::vector<std::pair<Variable, Sort>> binds;  // one, if the step enumerates
    };

    // Filled by `seal`.
    std::vector<Variable> free;
    std::vector<Step> plan;
    Variable variable_limit = 0;  // above all that it binds, at any depth

    bool is_constant() const { return variables.empty() && atoms.empty() && parts.empty(); }
    bool is_false() const { return is_negated && is_constant(); }

    /// Conjoins, to a sentence that is not negated or is false.
    void add(Atom atom);
    void add(Sentence part);

    /// Of all but what `seal` fills.
    bool operator==(const Sentence& other) const;
};

Sentence truth_value(bool value);
Sentence operator!(Sentence sentence);
Sentence conjunction(std::vector<Sentence> parts);
Sentence disjunction(std::vector<Sentence> parts);

/// Sentences of which one holds just if this one does, which has no free variables.
std::vector<Sentence> cases_of(Sentence sentence);

/// Prepares a finished sentence to be evaluated.
void seal(Sentence& sentence);

}  // namespace lockstep::transform::prover
