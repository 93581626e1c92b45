#pragma once

#include <vector>

#include "base/diagnostic.hpp"
#include "data/expr.hpp"
#include "data/parser.hpp"

namespace lockstep::testing::intentions {

/// A `.satel` file as written. Besides Lockstep's expressions it has these forms:
///
///   `<>`    an event: its input, and its outputs
///   `..`    a concatenation of two or more formulas
///   `"`     a name in quotes, which is its operand
struct Syntax {
    struct Intention {
        data::Name name;
        bool is_helper = false;
    };

    struct Variable {
        data::Name name;
        data::Name kind;
    };

    struct Axiom {
        std::vector<data::Expr> conditions;
        data::Expr formula;
        data::Name intention;
    };

    std::vector<Intention> intentions;
    std::vector<Variable> variables;
    std::vector<Axiom> axioms;
};

inline bool is_form(const data::Expr& expr, std::string_view name) {
    return expr.op == data::Op::form && expr.name == name;
}
inline const data::Expr& unquoted(const data::Expr& expr) { return is_form(expr, "\"") ? expr.operands[0] : expr; }

Syntax parse(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

}  // namespace lockstep::testing::intentions
