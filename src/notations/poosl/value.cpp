#include "notations/poosl/value.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace lockstep::poosl {
namespace {

std::optional<Value> in_range(std::int64_t n) {
    return n < -max_integer || n > max_integer ? std::nullopt : std::optional(integer(n));
}

std::optional<Value> calculate(Op op, std::int64_t a, std::int64_t b) {
    switch (op) {
        case Op::less:
            return boolean(a < b);
        case Op::at_most:
            return boolean(a <= b);
        case Op::greater:
            return boolean(a > b);
        case Op::at_least:
            return boolean(a >= b);
        case Op::negate:
            return integer(-a);
        case Op::abs:
            return integer(std::abs(a));
        case Op::add:
            return in_range(a + b);
        case Op::subtract:
            return in_range(a - b);
        case Op::multiply:
            return __builtin_mul_overflow(a, b, &a) ? std::nullopt : in_range(a);
        case Op::divide:
        case Op::modulo: {
            if (b == 0) {
                return std::nullopt;
            }
            const std::int64_t rest = (a % b + b) % b;  // has the sign of the divisor
            return integer(op == Op::modulo ? rest : (a - rest) / b);
        }
        case Op::min:
            return integer(std::min(a, b));
        case Op::max:
            return integer(std::max(a, b));
        default:
            return std::nullopt;
    }
}

}  // namespace

std::optional<Value> apply(Op op, Value left, Value right) {
    if (is_equality(op)) {
        return boolean((left == right) == (op == Op::equal || op == Op::identical));
    }
    if (sort_of(left) == Sort::integer && sort_of(right) == Sort::integer) {
        return calculate(op, number(left), number(right));
    }
    if (sort_of(left) != Sort::boolean || sort_of(right) != Sort::boolean || op < Op::and_ || op > Op::not_) {
        return std::nullopt;
    }
    return op == Op::not_ ? boolean(left == boolean(false))
                          : (op == Op::and_ ? std::min(left, right) : std::max(left, right));
}

bool looks_like_name(std::string_view text) {
    return !text.empty() && absl::ascii_isalpha(text.front()) &&
           std::ranges::all_of(text, [](char c) { return absl::ascii_isalnum(c) || c == '_'; });
}

std::string spell(Value value, std::span<const std::string> strings) {
    if (sort_of(value) == Sort::integer) {
        return std::to_string(number(value));
    }
    if (sort_of(value) != Sort::string) {
        return value == nil ? "nil" : value == boolean(true) ? "true" : "false";
    }
    const std::string& text = strings[string_index(value)];
    if (looks_like_name(text) && text != "nil" && text != "true" && text != "false") {
        return text;
    }
    std::string quoted = "\"";
    for (const char c : text) {
        const bool is_syntax = std::string_view("\"\\,|()[]{}").find(c) != std::string_view::npos;
        quoted += is_syntax || absl::ascii_iscntrl(c) ? fmt::format("\\x{:02X}", +c) : std::string(1, c);
    }
    return quoted + '"';
}

}  // namespace lockstep::poosl
