#pragma once

#include <cstdint>
#include <vector>

#include "base/source.hpp"
#include "data/expr.hpp"
#include "data/parser.hpp"
#include "logic/property.hpp"

namespace lockstep::pedal {

struct Statement {
    enum class Kind : std::uint8_t { assignment, conditional };

    Kind kind = Kind::assignment;
    data::Expr target;  // the variable that an assignment sets
    data::Expr value;   // the value assigned, or the condition
    std::vector<Statement> then_branch;
    std::vector<Statement> else_branch;
};

struct Rule {
    data::Name action;
    data::Expr guard;
    std::vector<Statement> body;
};

/// A `.pedal` file as it was written.
struct Syntax {
    Location start;
    std::vector<data::Name> actions;
    std::vector<data::Name> booleans;
    std::vector<data::Name> planes;
    std::vector<Statement> init;  // assignments only
    std::vector<Rule> rules;
    std::vector<logic::Property> properties;
};

}  // namespace lockstep::pedal
