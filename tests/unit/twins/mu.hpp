#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "space.hpp"
#include "term.hpp"

namespace lockstep::twin {

/// A state formula, a regular formula or an action formula of the mu-calculus.
struct Mu {
    enum class Op : std::uint8_t {
        // In state formulas and action formulas.
        true_,
        false_,
        val,
        not_,
        and_,
        or_,
        implies,
        forall,
        exists,
        // In state formulas. The operands of a modality are a regular formula and a state formula.
        box,
        diamond,
        mu,
        nu,
        call,
        // In regular formulas.
        choice,
        sequence,
        star,
        plus,
        // In action formulas. The operands of a multi-action are actions, and `tau` is an action.
        action,
        multi_action,
        text,
    };

    Op op = Op::true_;
    std::vector<Mu> operands;
    std::string name;                  // of a fixed point or an action, or the text of a label
    std::vector<Term> terms;           // the operand of `val`, arguments, or the initial values of parameters
    std::vector<data::TypePtr> sorts;  // of the variables that it binds
};

/// A number that is a fixed point's parameter stays below this.
constexpr data::Value parameter_limit = 3;

/// A closed and monotone formula with about `size` operators, which a checker has to decide.
Mu random_mu(const Space& space, Random& random, std::size_t size);

/// The same, made of two to four fixed points that alternate and depend on each other.
Mu random_alternation(const Space& space, Random& random);

/// `[R]false` or, if the model has variables, perhaps `[R]val(e)`.
Mu random_safety(const Space& space, Random& random);

/// Half of the time with the fewest brackets that the manual allows, and otherwise with all.
std::string print(const Mu& formula, const Space& space, Random& random);

/// The states in which a closed state formula holds, by fixed-point iteration.
Set states_where(const Mu& formula, const Space& space);

/// The labels that a closed action formula matches.
Set labels_where(const Mu& formula, const Space& space);

}  // namespace lockstep::twin
