#include "notations/scxml/operators.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>

#include "data/checker.hpp"
#include "data/terms.hpp"
#include "notations/scxml/script.hpp"

namespace lockstep::scxml {
namespace {

using data::Expr;
using data::number;
using data::Op;

constexpr std::size_t max_string_bytes = 1000;

data::Value magnitude(const Expr& value) { return std::max(-value.type->low, value.type->high); }

Expr within(Expr value, data::Value most, const Location& location) {
    if (magnitude(value) <= most) {
        return value;
    }
    data::TypePtr type =
        data::integer_type(std::clamp(value.type->low, -most, most), std::clamp(value.type->high, -most, most));
    return data::typed(Op::fit, std::move(type), {std::move(value)}, location);
}

Expr minus(Expr value) { return data::calculated(Op::subtract, number(0), std::move(value)); }
Expr is_negative(const Expr& value) { return data::less(value, number(0)); }

Expr absolute(const Expr& value) {
    Expr made = data::choice(is_negative(value), minus(value), value);
    if (value.type->low < 0 && value.type->high >= 0) {
        made.type = data::integer_type(0, magnitude(value));
    }
    return made;
}

/// `divide` or `modulo` on the magnitudes. The value is of no use if `b` is 0.
Expr divided(Op op, const Expr& a, const Expr& b) {
    return data::calculated(op, absolute(a), data::choice(data::equals(b, 0), number(1), absolute(b)));
}

Expr signs_differ(const Expr& a, const Expr& b) { return data::negated(data::equals(is_negative(a), is_negative(b))); }

Expr truncated_quotient(const Expr& a, const Expr& b) {
    const Expr size = divided(Op::divide, a, b);
    return data::choice(signs_differ(a, b), minus(size), size);
}

Value product(Expr a, Expr b, const Location& location) {
    if (magnitude(a) > magnitude(b)) {
        std::swap(a, b);
    }
    a = within(std::move(a), data::Value{1} << 30, location);
    b = within(std::move(b), data::max_magnitude / std::max<data::Value>(1, magnitude(a)), location);
    return integer(within(data::calculated(Op::multiply, std::move(a), std::move(b)), max_safe_integer, location));
}

Value arithmetic(const std::string& op, const Expr& a, const Expr& b, const Location& location) {
    if (op == "%") {
        const Expr size = divided(Op::modulo, a, b);
        return chosen(data::equals(b, 0), just(Sort::nan), integer(data::choice(is_negative(a), minus(size), size)));
    }
    if (op == "/") {
        return chosen(data::both(data::negated(data::equals(b, 0)), data::equals(divided(Op::modulo, a, b), 0)),
                      integer(truncated_quotient(a, b)), just(Sort::unknown));
    }
    if (op == "*") {
        return product(a, b, location);
    }
    return integer(within(data::calculated(op == "+" ? Op::add : Op::subtract, a, b), max_safe_integer, location));
}

/// What `next` makes of two integers. `if_nan` is for when one of them is no number.
Value on_integers(const Value& left, const Value& right, const Value& if_nan,
                  const std::function<Value(const Expr&, const Expr&)>& next) {
    return mapped(as_number(left), as_number(right), [&](const Case& a, const Case& b) {
        return !a.is_known() || !b.is_known()               ? just(Sort::unknown)
               : a.sort == Sort::nan || b.sort == Sort::nan ? if_nan
                                                            : next(a.value, b.value);
    });
}

Value sum(const Case& a, const Case& b, const Location& location) {
    if (a.sort == Sort::prefixed) {
        return {a};
    }
    if (a.sort != Sort::string && b.sort != Sort::string) {
        return on_integers({a}, {b}, just(Sort::nan),
                           [&](const Expr& x, const Expr& y) { return arithmetic("+", x, y, location); });
    }
    return mapped(as_string({a}), as_string({b}), [](const Case& x, const Case& y) {
        const std::string text = x.text + y.text;
        if (!x.is_known() || text.size() > max_string_bytes || (!y.is_known() && text.empty())) {
            return just(Sort::unknown);
        }
        return Value{{.sort = y.is_known() ? Sort::string : Sort::prefixed, .text = text, .is_joined = true}};
    });
}

Value equality(const Case& a, const Case& b, bool is_strict) {
    const auto is_nothing = [](const Case& one) { return one.sort == Sort::undefined || one.sort == Sort::null; };
    if (!a.is_known() || !b.is_known()) {
        return just(Sort::unknown);
    }
    if (a.sort == b.sort) {
        return boolean(a.has_value() ? data::equals(a.value, b.value)
                                     : data::truth(a.text == b.text && a.sort != Sort::nan));
    }
    if (is_strict || is_nothing(a) || is_nothing(b)) {
        return boolean(data::truth(!is_strict && is_nothing(a) && is_nothing(b)));
    }
    return on_integers({a}, {b}, boolean(data::truth(false)),
                       [](const Expr& x, const Expr& y) { return boolean(data::equals(x, y)); });
}

bool is_ascii(const std::string& text) { return std::ranges::all_of(text, absl::ascii_isascii); }

Value order(const Case& a, const Case& b, bool may_be_equal) {
    if (a.sort == Sort::string && b.sort == Sort::string) {
        return is_ascii(a.text) && is_ascii(b.text)
                   ? boolean(data::truth(may_be_equal ? a.text <= b.text : a.text < b.text))
                   : just(Sort::unknown);
    }
    return on_integers({a}, {b}, boolean(data::truth(false)), [&](const Expr& x, const Expr& y) {
        return boolean(may_be_equal ? data::at_most(x, y) : data::less(x, y));
    });
}

Value bitwise(const std::string& op, const Value& left, const Value& right) {
    return mapped(as_constants(as_number(left)), as_constants(as_number(right)), [&](const Case& a, const Case& b) {
        if (!a.is_known() || !b.is_known()) {
            return just(Sort::unknown);
        }
        const auto x = static_cast<std::uint32_t>(a.value.value);  // 0 for NaN
        const auto y = static_cast<std::uint32_t>(b.value.value);
        if (op == ">>" || op == ">>>") {
            return integer(number((op == ">>" ? data::Value{static_cast<std::int32_t>(x)} : data::Value{x}) >> y % 32));
        }
        const std::uint32_t bits = op == "&" ? x & y : op == "|" ? x | y : op == "^" ? x ^ y : x << y % 32;
        return integer(number(static_cast<std::int32_t>(bits)));
    });
}

/// `left` where it is as true as `stops_if`, and otherwise `right`.
Value short_circuit(const Value& left, const Value& right, bool stops_if) {
    const auto stops = [&](const Case& truth) { return stops_if ? truth.value : data::negated(truth.value); };
    const auto is_boolean = [](const Value& value) { return value.size() == 1 && value[0].sort == Sort::boolean; };
    if (is_boolean(left) && is_boolean(right)) {
        return boolean((stops_if ? data::either : data::both)(left[0].value, right[0].value));
    }
    return mapped(left, [&](const Case& a) {
        if (a.sort != Sort::unknown) {
            const Case truth = as_boolean({a}).front();
            return truth.is_known() ? chosen(stops(truth), {a}, right) : Value{truth};
        }
        Value all;
        for (const Case& b : as_boolean(right)) {
            const Expr agrees = b.is_known() ? stops(b) : data::truth(false);
            all.push_back({.sort = stops_if ? Sort::truthy : Sort::falsy, .when = data::both(b.when, agrees)});
            all.push_back({.when = data::both(b.when, data::negated(agrees))});
        }
        return all;
    });
}

}  // namespace

Value unary(const std::string& op, const Value& operand) {
    if (op == "~") {
        return bitwise("^", operand, integer(number(-1)));
    }
    static const std::map<Sort, std::string> types{{Sort::undefined, "undefined"}, {Sort::null, "object"},
                                                   {Sort::nan, "number"},          {Sort::boolean, "boolean"},
                                                   {Sort::number, "number"},       {Sort::string, "string"}};
    const Value converted = op == "!" ? as_boolean(operand) : op == "-" || op == "+" ? as_number(operand) : operand;
    return mapped(converted, [&](const Case& one) {
        return op == "void"                            ? just(Sort::undefined)
               : !one.is_known()                       ? just(Sort::unknown)
               : op == "typeof"                        ? just(Sort::string, types.at(one.sort))
               : op == "!"                             ? boolean(data::negated(one.value))
               : op == "-" && one.sort == Sort::number ? integer(minus(one.value))
                                                       : Value{one};
    });
}

Value binary(const std::string& op, const Value& left, const Value& right, const Location& location) {
    if (op == "&&" || op == "||") {
        return short_circuit(left, right, op == "||");
    }
    if (op == "&" || op == "|" || op == "^" || op.starts_with("<<") || op.starts_with(">>")) {
        return bitwise(op, left, right);
    }
    if (op == "-" || op == "*" || op == "/" || op == "%") {
        return on_integers(left, right, just(Sort::nan),
                           [&](const Expr& a, const Expr& b) { return arithmetic(op, a, b, location); });
    }
    const Value result = mapped(left, right, [&](const Case& a, const Case& b) {
        return op == "+"                 ? sum(a, b, location)
               : op.starts_with('<')     ? order(a, b, op.ends_with('='))
               : op.starts_with('>')     ? order(b, a, op.ends_with('='))
               : op.find('=') != op.npos ? equality(a, b, op.size() == 3)
                                         : just(Sort::unknown);
    });
    return op.starts_with('!') ? unary("!", result) : result;
}

Value conditional(const Value& condition, const Value& then, const Value& otherwise) {
    return mapped(as_boolean(condition),
                  [&](const Case& one) { return one.is_known() ? chosen(one.value, then, otherwise) : Value{one}; });
}

Value rounded_quotient(const std::string& rounding, const Value& left, const Value& right) {
    return on_integers(left, right, just(Sort::nan), [&](const Expr& a, const Expr& b) {
        const Expr goes_further = rounding == "floor"  ? signs_differ(a, b)
                                  : rounding == "ceil" ? data::negated(signs_differ(a, b))
                                                       : data::truth(false);
        const Expr step =
            data::choice(data::both(goes_further, data::negated(data::equals(divided(Op::modulo, a, b), 0))),
                         number(rounding == "floor" ? -1 : 1), number(0));
        return chosen(data::equals(b, 0), just(Sort::unknown),
                      integer(data::calculated(Op::add, truncated_quotient(a, b), step)));
    });
}

Value math(const std::string& function, std::span<const Value> arguments) {
    if (arguments.empty()) {
        return just(Sort::unknown);
    }
    Value result = as_number(arguments.front());
    if (function == "min" || function == "max") {
        for (const Value& argument : arguments.subspan(1)) {
            result = on_integers(result, argument, just(Sort::nan), [&](const Expr& a, const Expr& b) {
                const bool is_min = function == "min";
                const auto pick = [&](data::Value x, data::Value y) {
                    return is_min ? std::min(x, y) : std::max(x, y);
                };
                Expr made = data::choice(data::less(a, b), is_min ? a : b, is_min ? b : a);
                if (data::less(a, b).op != Op::constant) {
                    made.type = data::integer_type(pick(a.type->low, b.type->low), pick(a.type->high, b.type->high));
                }
                return integer(std::move(made));
            });
        }
        return result;
    }
    const bool rounds = function == "floor" || function == "ceil" || function == "round" || function == "trunc";
    return mapped(result, [&](const Case& one) {
        return function == "abs" && one.sort == Sort::number ? integer(absolute(one.value))
               : function == "abs" || rounds                 ? Value{one}
                                                             : just(Sort::unknown);
    });
}

}  // namespace lockstep::scxml
