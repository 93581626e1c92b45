#pragma once

#include <absl/container/flat_hash_map.h>

#include "symbolic/terms.hpp"

namespace lockstep::symbolic {

/// Builds terms again with others in place of their variables. With constants for all of those, it evaluates them.
class Substitution {
  public:
    /// If the two are the same, a variable that has no replacement stays. Otherwise a new one stands for it.
    Substitution(const Terms& from, Terms& to) : from_(from), to_(to) {}

    /// For a variable, before any term is built with it.
    void replace(Term variable, Term replacement) { known_[variable] = replacement; }
    void assign(std::size_t variable, Value value);

    Term operator()(Term term);

    /// Of a term that becomes a constant.
    Value value(Term term);

  private:
    Term rebuilt(Term term);

    const Terms& from_;
    Terms& to_;
    absl::flat_hash_map<Term, Term> known_;
};

}  // namespace lockstep::symbolic
