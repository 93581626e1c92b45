#include "logic/mcf/functions.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace lockstep::logic::mcf {
namespace {

using Arguments = std::span<const Datum>;

constexpr std::int64_t infinity = Datum::infinity;

bool is_infinite(std::int64_t bound) { return bound == infinity || bound == -infinity; }

Datum negate(const Datum& a) { return Datum::range(-a.high, -a.low); }

Datum add(const Datum& a, const Datum& b) {
    return Datum::range(is_infinite(a.low) || is_infinite(b.low) ? -infinity : a.low + b.low,
                        is_infinite(a.high) || is_infinite(b.high) ? infinity : a.high + b.high);
}

Datum multiply(const Datum& a, const Datum& b) {
    const auto times = [](std::int64_t x, std::int64_t y) {
        std::int64_t product = 0;
        return __builtin_mul_overflow(x, y, &product) ? ((x < 0) == (y < 0) ? infinity : -infinity) : product;
    };
    const auto [low, high] =
        std::minmax({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
    return Datum::range(low, high);
}

/// Rounds down, as mCRL2 does. Its divisor is positive.
Datum divide(const Datum& a, const Datum& b) {
    if (b.low < 1) {
        return {};
    }
    const auto floor = [](std::int64_t x, std::int64_t y) { return is_infinite(x) ? x : x / y - (x % y < 0 ? 1 : 0); };
    return Datum::range(floor(a.low, a.low < 0 ? b.low : b.high), floor(a.high, a.high < 0 ? b.high : b.low));
}

Datum modulo(const Datum& a, const Datum& b) {
    const Datum quotient = divide(a, b);
    if (quotient.is_point() && b.is_point()) {
        return add(a, negate(multiply(quotient, b)));
    }
    return b.low < 1 ? Datum{} : Datum::range(0, is_infinite(b.high) ? infinity : b.high - 1);
}

Datum power(const Datum& base, const Datum& exponent) {
    if (!exponent.is_point() || exponent.low < 0) {
        return {};
    }
    Datum result = Datum::number(1);
    Datum square = base;
    for (std::int64_t rest = exponent.low; rest > 0; rest /= 2, square = multiply(square, square)) {
        result = rest % 2 == 1 ? multiply(result, square) : result;
    }
    return result;
}

Datum square_root(Arguments x) {
    const auto root = [](std::int64_t n) {
        const auto guess = static_cast<std::int64_t>(std::sqrt(static_cast<double>(n)));  // may be one too high
        return guess * guess > n ? guess - 1 : guess;
    };
    return x[0].low < 0 ? Datum{} : Datum::range(root(x[0].low), is_infinite(x[0].high) ? infinity : root(x[0].high));
}

Datum less(const Datum& a, const Datum& b) {
    return a.high < b.low || a.low >= b.high ? Datum::boolean(a.high < b.low) : Datum{};
}

Datum opposite(const Datum& a) { return a.truth() ? Datum::boolean(!*a.truth()) : Datum{}; }

template <std::int64_t Least>
Datum convert(Arguments x) {
    return x[0].low >= Least ? x[0] : Datum{};
}

Datum list_of(std::vector<Datum> items, Arguments more = {}) {
    constexpr std::size_t longest = 10'000;
    items.insert(items.end(), more.begin(), more.end());
    return items.size() > longest ? Datum{} : Datum{.kind = Datum::Kind::list, .parts = std::move(items)};
}

Datum item(const Datum& list, const Datum& place) {
    return place.is_point() && place.low >= 0 && place.low < std::ssize(list.parts) ? list.parts[place.low] : Datum{};
}

Datum contains(Arguments x) {
    Datum found = Datum::boolean(false);
    for (const Datum& part : x[1].parts) {
        const std::optional<bool> same = are_equal(x[0], part);
        found = same == false || found.truth() == true ? found : Datum::boolean(same);
    }
    return found;
}

constexpr std::array functions = std::to_array<Function>({
    {"==", "==b", [](Arguments x) { return Datum::boolean(are_equal(x[0], x[1])); }},
    {"!=", "==b", [](Arguments x) { return opposite(Datum::boolean(are_equal(x[0], x[1]))); }},
    {"if", "b===", [](Arguments x) { return x[x[0].low != 0 ? 1 : 2]; }},
    {"<", "nnb", [](Arguments x) { return less(x[0], x[1]); }},
    {">", "nnb", [](Arguments x) { return less(x[1], x[0]); }},
    {"<=", "nnb", [](Arguments x) { return opposite(less(x[1], x[0])); }},
    {">=", "nnb", [](Arguments x) { return opposite(less(x[0], x[1])); }},
    {"+", "nnn", [](Arguments x) { return add(x[0], x[1]); }},
    {"-", "nnn", [](Arguments x) { return add(x[0], negate(x[1])); }},
    {"-", "nn", [](Arguments x) { return negate(x[0]); }},
    {"*", "nnn", [](Arguments x) { return multiply(x[0], x[1]); }},
    {"div", "nnn", [](Arguments x) { return divide(x[0], x[1]); }},
    {"mod", "nnn", [](Arguments x) { return modulo(x[0], x[1]); }},
    {"exp", "nnn", [](Arguments x) { return power(x[0], x[1]); }},
    {"succ", "nn", [](Arguments x) { return add(x[0], Datum::number(1)); }},
    {"pred", "nn", [](Arguments x) { return add(x[0], Datum::number(-1)); }},
    {"min", "nnn",
     [](Arguments x) { return Datum::range(std::min(x[0].low, x[1].low), std::min(x[0].high, x[1].high)); }},
    {"max", "nnn",
     [](Arguments x) { return Datum::range(std::max(x[0].low, x[1].low), std::max(x[0].high, x[1].high)); }},
    {"abs", "nn",
     [](Arguments x) {
         return Datum::range(std::max({x[0].low, -x[0].high, std::int64_t{0}}), std::max(-x[0].low, x[0].high));
     }},
    {"floor", "nn", [](Arguments x) { return x[0]; }},
    {"ceil", "nn", [](Arguments x) { return x[0]; }},
    {"round", "nn", [](Arguments x) { return x[0]; }},
    {"sqrt", "nn", square_root},
    {"Int2Nat", "nn", convert<0>},
    {"Pos2Nat", "nn", convert<1>},
    {"Int2Pos", "nn", convert<1>},
    {"Nat2Pos", "nn", convert<1>},
    {"Pos2Int", "nn", convert<1>},
    {"Nat2Int", "nn", convert<0>},
    {"#", "ln", [](Arguments x) { return Datum::number(std::ssize(x[0].parts)); }},
    {"in", "?lb", contains},
    {"|>", "?ll", [](Arguments x) { return list_of({x[0]}, x[1].parts); }},
    {"<|", "l?l", [](Arguments x) { return list_of(x[0].parts, x.subspan(1)); }},
    {"++", "lll", [](Arguments x) { return list_of(x[0].parts, x[1].parts); }},
    {".", "ln?", [](Arguments x) { return item(x[0], x[1]); }},
    {"head", "l?", [](Arguments x) { return item(x[0], Datum::number(0)); }},
    {"rhead", "l?", [](Arguments x) { return item(x[0], Datum::number(std::ssize(x[0].parts) - 1)); }},
    {"tail", "ll",
     [](Arguments x) { return x[0].parts.empty() ? Datum{} : list_of({}, Arguments(x[0].parts).subspan(1)); }},
    {"rtail", "ll",
     [](Arguments x) { return x[0].parts.empty() ? Datum{} : list_of({x[0].parts.begin(), x[0].parts.end() - 1}); }},
});

}  // namespace

Datum Function::apply(Arguments arguments) const {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const Datum::Kind kind = arguments[i].kind;
        if ((sorts[i] == 'b' && kind != Datum::Kind::boolean) || (sorts[i] == 'n' && kind != Datum::Kind::number) ||
            (sorts[i] == 'l' && kind != Datum::Kind::list)) {
            return {};
        }
    }
    return compute(arguments);
}

const Function* find_function(std::string_view name, std::size_t arity) {
    const auto* const found = std::ranges::find_if(functions, [&](const Function& function) {
        return function.name == name && function.sorts.size() == arity + 1;
    });
    return found == functions.end() ? nullptr : found;
}

}  // namespace lockstep::logic::mcf
