#pragma once

#include <absl/container/flat_hash_map.h>

#include <map>
#include <optional>
#include <vector>

#include "transform/prover/candidate.hpp"
#include "transform/prover/sat.hpp"
#include "transform/prover/text_solver.hpp"

namespace lockstep::transform::prover {

/// The elements that a search has thought of, and a literal for each atom about them that it has asked for.
class Universe {
  public:
    Universe(Vocabulary& vocabulary, Sat& sat) : vocabulary_(vocabulary), sat_(sat) {}

    Element add(Sort sort);
    std::size_t size() const { return elements_.size(); }
    Literal exists(Element element) const { return elements_[element].exists; }
    bool may_be(Element element, Sort sort) { return vocabulary_.meet(elements_[element].sort, sort) != empty_sort; }

    /// That it exists, with one of these classes.
    Literal is_in(Element element, Sort sort);
    Literal literal_of(const Atom& atom, const Binding& binding);

    /// That more than `count` elements exist.
    Literal exceeds(std::size_t count);

    /// The last solution, still without its values, and what those must meet.
    Candidate candidate() const;
    TextFacts text_facts() const;

    /// A clause that the last solution's objects and relations violate.
    std::vector<Literal> exclusion() const;

  private:
    struct Entry {
        Sort sort = empty_sort;
        Literal exists = always;
        std::vector<Literal> classes;  // as in the sort
        std::vector<Literal> counts;   // that more than 0, 1, ... of the elements up to this one exist
    };

    struct Tuple {
        Relation relation = 0;
        std::vector<Element> elements;
        Literal literal = always;
    };

    struct Unknown {
        Literal is_set = always;
        std::vector<Literal> constants;  // for the equations that give it one text
    };

    Literal is_related(Relation relation, std::vector<Element> elements);
    Literal are_equal(Equation equation);
    Unknown& introduce(Letter letter);

    Vocabulary& vocabulary_;
    Sat& sat_;
    std::vector<Entry> elements_;
    absl::flat_hash_map<std::pair<Element, Sort>, Literal> memberships_;
    absl::flat_hash_map<std::pair<Relation, std::vector<Element>>, Literal> relations_;
    std::vector<Tuple> tuples_;
    std::map<Letter, Unknown> unknowns_;
    std::map<Equation, Literal> equations_;
};

}  // namespace lockstep::transform::prover
