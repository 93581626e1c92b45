#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace lockstep::poosl {

/// Nil, a Boolean, a String or an Integer. Common values have small codes, so that they fit in narrow fields.
using Value = std::uint64_t;

constexpr Value nil = 0;
constexpr std::int64_t max_integer = 1'000'000'000'000'000'000;

enum class Sort : std::uint8_t { undefined, boolean, string, integer };

constexpr Value boolean(bool fact) { return fact ? 2 : 1; }
constexpr Value string_at(std::size_t index) { return 3 + 2 * index; }
constexpr std::size_t string_index(Value value) { return (value - 3) / 2; }
constexpr Value integer(std::int64_t n) {
    return n < 0 ? 2 + 4 * static_cast<Value>(-n) : 4 + 4 * static_cast<Value>(n);
}

constexpr std::int64_t number(Value value) {
    const auto quarter = static_cast<std::int64_t>(value / 4);
    return value % 4 == 0 ? quarter - 1 : -quarter;
}

constexpr Sort sort_of(Value value) {
    if (value <= boolean(true)) {
        return value == nil ? Sort::undefined : Sort::boolean;
    }
    return value % 2 == 1 ? Sort::string : Sort::integer;
}

enum class Op : std::uint8_t {
    constant,
    variable,
    assign,  // a variable and its new value
    sequence,
    if_,  // always three operands
    while_,
    // From here on all operands are evaluated, and `apply` gives the result.
    equal,
    unequal,
    identical,
    not_identical,
    less,
    at_most,
    greater,
    at_least,
    and_,
    or_,
    not_,
    negate,
    abs,
    add,
    subtract,
    multiply,
    divide,
    modulo,
    min,
    max,
};

constexpr bool is_equality(Op op) { return op >= Op::equal && op <= Op::not_identical; }
constexpr bool is_comparison(Op op) { return op >= Op::equal && op <= Op::at_least; }

/// Nothing if the operator is not defined on these values, or overflows. A unary operator is given its operand twice.
std::optional<Value> apply(Op op, Value left, Value right);

/// Whether the text is an ASCII letter followed by letters, digits and `_`.
bool looks_like_name(std::string_view text);

/// A value as an argument of a label. Different values are spelled differently, also when spaces are ignored.
std::string spell(Value value, std::span<const std::string> strings);

}  // namespace lockstep::poosl
