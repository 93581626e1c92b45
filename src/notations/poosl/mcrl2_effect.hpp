#pragma once

#include <map>
#include <vector>

#include "notations/poosl/mcrl2_vocabulary.hpp"

namespace lockstep::poosl {

/// Runs the code of one step on terms, to find its conditions and its result.
class Effect {
  public:
    Effect(const Program& program, const Vocabulary& vocabulary, Diagnostics& diagnostics)
        : program_(program), vocabulary_(vocabulary), diagnostics_(diagnostics) {}

    void run(const Code& code);

    /// The value of an expression, which must have one sort.
    Term value(Id id);

    std::vector<Term> conditions;
    bool possible = true;
    std::map<Id, Term> stored;  // by slot
    std::map<Id, Id> moved;     // by thread: its new point, or `none` if it has ended

  private:
    Term translate(Id id, bool nil_is_mistake);
    Term operand(Id id, Sort sort);
    Term variable(const Node& node, bool nil_is_mistake);
    Term choice(const Node& node);
    Term operation(const Node& node);
    Term held(Id slot) const;
    void store(Id slot, const Term& term) { stored[slot] = term; }
    void join(const Point& point, bool all_ended);

    const Program& program_;
    const Vocabulary& vocabulary_;
    Diagnostics& diagnostics_;
};

}  // namespace lockstep::poosl
