#pragma once

#include <string>
#include <utility>
#include <vector>

#include "rules/program.hpp"

/// Short ways to make the expressions of a program.
namespace lockstep::custom::reader {

/// Unlike a list in braces, this moves its parts.
template <class First, class... Rest>
std::vector<First> row_of(First first, Rest... rest) {
    std::vector<First> row;
    row.reserve(1 + sizeof...(rest));
    row.push_back(std::move(first));
    (row.push_back(std::move(rest)), ...);
    return row;
}

inline rules::Expr constructed(const Location& location, rules::Symbol symbol, std::vector<rules::Expr> operands = {}) {
    return {
        .kind = rules::Expr::Kind::construct, .location = location, .symbol = symbol, .operands = std::move(operands)};
}

inline rules::Expr computed(const Location& location, rules::Builtin builtin, std::vector<rules::Expr> operands) {
    return {
        .kind = rules::Expr::Kind::builtin, .location = location, .builtin = builtin, .operands = std::move(operands)};
}

inline rules::Expr negated(const Location& location, rules::Expr operand) {
    return computed(location, rules::Builtin::negation, row_of(std::move(operand)));
}

inline rules::Expr solvable(const Location& location, std::vector<rules::Premise> premises) {
    return {.kind = rules::Expr::Kind::exists, .location = location, .premises = std::move(premises)};
}

}  // namespace lockstep::custom::reader
