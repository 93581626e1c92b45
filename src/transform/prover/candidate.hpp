#pragma once

#include <functional>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "transform/prover/vocabulary.hpp"

namespace lockstep::transform::prover {

/// An object that an input may have. Two elements are two objects.
using Element = std::uint32_t;

/// An element for each variable.
using Binding = std::vector<Element>;

/// The texts of unknowns whose objects are elements.
using Values = std::map<Letter, Text>;

/// A finite interpretation of a vocabulary: a guess at a counterexample.
struct Candidate {
    const Vocabulary* vocabulary = nullptr;
    std::vector<Element> elements;             // those that exist, in the order that numbers their samples
    std::vector<ClassId> classes;              // by element
    std::vector<std::vector<Element>> tuples;  // by relation, one after the other
    Values values;                             // any other attribute has its `sample`
    std::set<Letter> unset;

    /// A value of its own, if the type has enough of them. `variant` asks for further ones.
    Text sample(Letter unknown, std::size_t variant = 0) const;
    Text value(Letter unknown) const;
    bool is_set(Letter unknown) const;
    bool has(Relation relation, std::span<const Element> tuple) const;

    bool holds(const Sentence& sentence, Binding& binding) const;

    /// Binds the sentence's variables in each way that meets its atoms and parts, until `visit` returns true.
    bool find(const Sentence& sentence, Binding& binding, const std::function<bool()>& visit) const;
};

/// With elements in the place of variables.
Equation bound(Equation equation, const Binding& binding);

/// With each unknown replaced.
Text filled(const Text& text, const std::function<Text(Letter)>& value);

}  // namespace lockstep::transform::prover
