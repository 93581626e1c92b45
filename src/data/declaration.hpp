#pragma once

#include <optional>
#include <vector>

#include "data/expr.hpp"
#include "data/parser.hpp"
#include "data/scope.hpp"

namespace lockstep::data {

struct Parameter {
    Name name;
    Expr type;
};

/// `(name: Type, ...)`
std::vector<Parameter> parse_parameters(Parser& parser);

/// A constant, a type or a function, as it is written.
struct Declaration {
    enum class Kind : std::uint8_t { constant, type, function };

    struct Constructor {
        Name name;
        std::vector<Parameter> fields;
    };

    Kind kind = Kind::constant;
    Name name;
    std::vector<Parameter> parameters;
    std::optional<Expr> type;
    std::vector<Constructor> constructors;  // of an enumeration or a variant
    Expr value;
};

/// At `const`, `type` or `function`.
Declaration parse_declaration(Parser& parser);

void declare(const Declaration& declaration, Scope& scope, Diagnostics& diagnostics);

}  // namespace lockstep::data
