#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "generate/lines.hpp"
#include "kernel/model.hpp"

namespace lockstep::generate {

/// How a target writes expressions. Each operand that has an operator is put in brackets, so precedence plays no part.
struct Spelling {
    struct Operators {
        std::string_view conjunction = "&&";
        std::string_view disjunction = "||";
        std::string_view equal = "==";
        std::string_view implication;  // if there is none, it is written with `!`
    };

    Operators operators;
    std::function<std::string(std::size_t)> variable;
    std::function<std::string(const data::TypePtr&, data::Value)> constant;

    std::string whole(const data::Expr& expr) const;
    std::string operand(const data::Expr& expr) const;
    std::vector<std::string> list(std::span<const data::Expr> exprs) const;
};

/// For targets that run statements one after the other. `{}` stands for the condition in `start_if`.
struct StatementStyle {
    std::string_view start_if = "if ({}) {{";
    std::string_view start_else = "} else {";
    std::string_view end_if = "}";
    std::string_view nothing;  // what an empty block holds; if there is such a thing, each `if` has an `else`
    std::function<void(const kernel::Emit&)> emit;
};

void write_block(Lines& lines, const kernel::Block& block, const Spelling& spelling, const StatementStyle& style);

/// For targets that change all variables at once.
struct UpdateStyle {
    std::function<std::string(const std::string& condition, const std::string& then, const std::string& otherwise)>
        choose;

    /// May give a value a name, since it can be used many times. Returns the name, or else the value.
    std::function<std::string(const std::string& value)> share;
};

/// The value of each variable after a block without outputs, as an operand in terms of the values before it.
std::vector<std::string> values_after(const kernel::Block& block, std::vector<std::string> values, Spelling spelling,
                                      const UpdateStyle& style);

}  // namespace lockstep::generate
