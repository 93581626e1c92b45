#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The part of ECMAScript that Lockstep reads.

namespace lockstep::scxml {

struct Syntax {
    enum class Kind : std::uint8_t {
        opaque,   // not understood; it may throw
        literal,  // of no interest, such as a fraction or a function
        invalid,  // certainly no expression
        number,
        string,
        name,
        member,  // `text` of the operand
        call,    // the function, and its arguments
        unary,
        binary,
        conditional,
    };

    Kind kind = Kind::opaque;
    std::string text;  // the string, the name or the operator
    std::vector<Syntax> operands;
    std::int64_t number = 0;
};

/// `target = value`. Without a target it only computes the value, and without a value it only declares the target.
struct Statement {
    std::string target;
    std::optional<Syntax> value;
};

/// Every integer up to here is exact in ECMAScript.
constexpr std::int64_t max_safe_integer = (std::int64_t{1} << 53) - 1;

/// What it cannot read is `opaque`, and so is an expression that assigns.
Syntax parse_expression(std::string_view code);

/// Nothing unless the script has only declarations, assignments, calls and functions.
std::optional<std::vector<Statement>> parse_script(std::string_view code);

}  // namespace lockstep::scxml
