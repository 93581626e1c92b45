#pragma once

#include <functional>
#include <optional>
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

        // Formats
        std::string_view conditional = "({} ? {} : {})";  // as an operand
        std::string_view modulo = "{} % {}";
        std::string_view divide = "{} / {}";

        /// Makes a divisor positive, for targets that also compute what is of no use. `{1}` is the number 1.
        std::string_view divisor = "{}";
    };

    Operators operators;
    std::function<std::string(std::size_t)> variable;
    std::function<std::string(const data::TypePtr&, data::Value)> constant;
    std::function<std::string(std::size_t)> local;

    /// If it is set, it is asked first about each part that has operands.
    std::function<std::optional<std::string>(const data::Expr&)> special;

    /// If it is set, it may replace the text of such a part by a name that stands for it.
    std::function<std::string(std::string)> alias;

    std::string whole(const data::Expr& expr) const;
    std::string operand(const data::Expr& expr) const;
    std::vector<std::string> list(std::span<const data::Expr> exprs) const;
    std::string choice(const std::string& condition, const std::string& then, const std::string& otherwise) const;

    /// The expression's operation on operands that are spelled already.
    std::string applied(const data::Expr& expr, std::vector<std::string> parts) const;
};

/// In brackets if it is negative.
std::string number_operand(data::Value value);

/// For targets that run statements one after the other. `{}` stands for the condition in `start_if`.
struct StatementStyle {
    std::string_view start_if = "if ({}) {{";
    std::string_view start_else = "} else {";
    std::string_view end_if = "}";
    std::string_view nothing;  // what an empty block holds; if there is such a thing, each `if` has an `else`
    std::function<void(const kernel::Emit&)> emit;
    std::function<void(const kernel::Statement&)> other;  // for `Let`, `Choose` and `Fail`
};

void write_block(Lines& lines, std::span<const kernel::Statement> block, const Spelling& spelling,
                 const StatementStyle& style);

}  // namespace lockstep::generate
