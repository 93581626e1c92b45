#include "notations/machine/random/random_data.hpp"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

// No call has two arguments that draw, since compilers differ in which they would evaluate first.

namespace lockstep::machine {
namespace {

using Sort = RandomData::Sort;
using SortKind = Sort::Kind;

/// How often an expression is left open to an error.
constexpr unsigned careless_percent = 4;

Sort range(int low, int high) { return {SortKind::number, fmt::format("{}..{}", low, high), low, high}; }

std::string both(const std::string& first, const std::string& second) {
    return first.empty() ? second : fmt::format("({} and {})", first, second);
}

}  // namespace

Sort RandomData::declared(Sort sort, const std::string& definition) {
    declarations.push_back(fmt::format("type {} = {}", sort.name, definition));
    return sorts_.emplace_back(std::move(sort));
}

Sort RandomData::scalar() {
    if (random_.percent(35)) {
        return {};
    }
    const int last = static_cast<int>(random_.between(1, 2));
    if (random_.percent(75)) {
        const int low = random_.pick(std::array{0, 0, 0, 1, -1, -3});
        return range(low, low + last);
    }
    const Sort sort{SortKind::enumeration, fmt::format("E{}", ++names_), 0, last};
    return declared(sort, fmt::format(fmt::runtime(last == 1 ? "{0}a | {0}b" : "{0}a | {0}b | {0}c"), sort.name));
}

Sort RandomData::sort(bool is_small) {
    if (!is_small && !sorts_.empty() && random_.percent(30)) {
        return random_.pick(sorts_);
    }
    if (random_.percent(is_small ? 85 : 55)) {
        return scalar();
    }
    const Sort part = is_small ? Sort() : sort(true);
    const Sort other = random_.percent(50) ? Sort() : range(1, 2);
    const std::string name = fmt::format("T{}", ++names_);
    switch (random_.below(4)) {
        case 0:
            return declared({SortKind::record, name, 0, 0, {part, other}},
                            fmt::format("record {{ f0: {}, f1: {} }}", part.name, other.name));
        case 1: {
            const Sort index = is_small || !part.parts.empty() ? other : scalar();
            return declared({SortKind::array, name, 0, 0, {part, index}},
                            fmt::format("array[{}] of {}", index.name, part.name));
        }
        case 2: {
            const int capacity = is_small ? 1 : 2;
            return declared({SortKind::list, name, 0, capacity, {part, range(0, capacity - 1)}},
                            fmt::format("list[{}] of {}", capacity, part.name));
        }
        default:
            return declared({SortKind::variant, name, 0, is_small ? 1 : 2, {part, other}},
                            fmt::format(fmt::runtime(is_small ? "{0}a | {0}b(f0: {1})"
                                                              : "{0}a | {0}b(f0: {1}) | {0}c(f0: {1}, f1: {2})"),
                                        name, part.name, other.name));
    }
}

/// A value put together from its parts. Constructor n of a variant has the first n fields.
std::string RandomData::built(const Sort& sort, const std::function<std::string(const Sort&)>& part) {
    const int drawn = sort.low + static_cast<int>(random_.below(sort.high - sort.low + 1));
    const auto parts = [&](int count, bool are_alike) {
        std::vector<std::string> all(count);
        for (int i = 0; i < count; ++i) {
            all[i] = (sort.kind == SortKind::record ? fmt::format("f{}: ", i) : "")
                         .append(part(sort.parts[are_alike ? 0 : i]));
        }
        return absl::StrJoin(all, ", ");
    };
    switch (sort.kind) {
        case SortKind::boolean:
            return drawn != 0 ? "true" : "false";
        case SortKind::number:
            return std::to_string(drawn);
        case SortKind::enumeration:
            return sort.constructor(drawn);
        case SortKind::record:
            return fmt::format("{{{}}}", parts(2, false));
        case SortKind::array:
            return fmt::format("[{}]", parts(sort.parts[1].high - sort.parts[1].low + 1, true));
        case SortKind::list:
            return fmt::format("[{}]", parts(drawn, true));
        default:
            return drawn == 0 ? sort.constructor(0)
                              : fmt::format("{}({})", sort.constructor(drawn), parts(drawn, false));
    }
}

std::string RandomData::literal(const Sort& sort) {
    return built(sort, [&](const Sort& part) { return literal(part); });
}

void RandomData::add_parts(const Value& whole, bool is_place, int depth, std::vector<Value>& all) {
    all.push_back(whole);
    const Sort& sort = whole.sort;
    const auto add = [&](std::string text, const Sort& part, const std::string& needs) {
        add_parts({std::move(text), part, needs.empty() ? whole.needs : both(whole.needs, needs)}, is_place, depth,
                  all);
    };
    if (sort.kind == SortKind::record) {
        add(whole.text + ".f0", sort.parts[0], "");
        add(whole.text + ".f1", sort.parts[1], "");
    } else if (sort.kind == SortKind::array) {
        add(fmt::format("{}[{}]", whole.text, depth > 0 ? value(sort.parts[1], depth - 1) : literal(sort.parts[1])),
            sort.parts[0], "");
    } else if (sort.kind == SortKind::list && !is_place) {
        const std::string index = depth > 0 ? value(sort.parts[1], 0) : literal(sort.parts[1]);
        add(fmt::format("len({})", whole.text), range(0, sort.high), "");
        add(fmt::format("head({})", whole.text), sort.parts[0], fmt::format("({} != [])", whole.text));
        add(fmt::format("{}[{}]", whole.text, index), sort.parts[0], fmt::format("({} < len({}))", index, whole.text));
    } else if (sort.kind == SortKind::variant && !is_place) {
        add(whole.text + ".f0", sort.parts[0], fmt::format("(not {} is {})", whole.text, sort.constructor(0)));
        if (sort.high == 2) {
            add(whole.text + ".f1", sort.parts[1], fmt::format("({} is {})", whole.text, sort.constructor(2)));
        }
    }
}

std::vector<RandomData::Value> RandomData::reads(int depth, const std::function<bool(const Sort&)>& fits) {
    std::vector<Value> all;
    for (const Value& whole : std::vector(readable)) {
        add_parts(whole, false, depth, all);
    }
    std::erase_if(all, [&](const Value& part) { return !fits(part.sort); });
    return all;
}

RandomData::Value RandomData::place(const std::vector<Value>& variables) {
    std::vector<Value> all;
    add_parts(random_.pick(variables), true, 1, all);
    return random_.pick(all);
}

std::string RandomData::guarded(const Value& value, const std::string& otherwise) {
    const std::string text = value.needs.empty() || random_.percent(careless_percent)
                                 ? value.text
                                 : fmt::format("(if {} then {} else {})", value.needs, value.text, otherwise);
    return has_old_values && random_.percent(20) ? fmt::format("{}({})", random_.percent(60) ? "old" : "now", text)
                                                 : text;
}

/// `$b` is a condition, `$n` a number and `$v` a value of the sort.
std::string RandomData::expand(std::string_view pattern, const Sort& sort, int depth) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] != '$') {
            text += pattern[i];
        } else {
            ++i;
            text += pattern[i] == 'n' ? number(depth - 1) : value(pattern[i] == 'b' ? Sort() : sort, depth - 1);
        }
    }
    return text;
}

std::string RandomData::quantified(std::string_view word, const Sort& domain,
                                   const std::function<std::string()>& body) {
    const std::string name = fmt::format("q{}", ++names_);
    readable.push_back({name, domain});
    const std::string text = body();
    readable.pop_back();
    return fmt::format("{} {} in {}: {}", word, name, domain.name, text);
}

std::string RandomData::number(int depth) {
    if (depth <= 0 || random_.percent(25)) {
        const std::vector<Value> numbers = reads(depth, [](const Sort& sort) { return sort.kind == SortKind::number; });
        return numbers.empty() || random_.percent(25) ? literal(range(-1, 3)) : guarded(random_.pick(numbers), "1");
    }
    if (random_.percent(12)) {
        const bool counts = random_.percent(50);
        return fmt::format("({})", quantified(counts ? "count" : "sum", range(0, 1),
                                              [&] { return counts ? condition(depth - 1) : number(depth - 1); }));
    }
    static constexpr std::array patterns{"($n + 1)",
                                         "($n + 1)",
                                         "($n - 1)",
                                         "($n + $n)",
                                         "($n - $n)",
                                         "($n * $n)",
                                         "(-($n))",
                                         "($n / 2)",
                                         "($n % 3)",
                                         "($n / max(1, $n))",
                                         "min($n, $n)",
                                         "max($n, $n)",
                                         "abs($n)",
                                         "($n % (abs($n) + 1))",
                                         "(if $b then $n else $n)"};
    static constexpr std::array careless{"($n / $n)", "($n % $n)"};
    return expand(random_.percent(careless_percent) ? random_.pick(careless) : random_.pick(patterns), {}, depth);
}

std::string RandomData::fitted(const Sort& sort, int depth) {
    const std::string text = number(depth);
    if (random_.percent(2 * careless_percent)) {
        return fmt::format("({} + 0)", text);
    }
    if (random_.percent(25)) {
        return fmt::format("max({}, min({}, {}))", sort.low, sort.high, text);
    }
    const int size = sort.high - sort.low + 1;
    return sort.low == 0 ? fmt::format("({} % {})", text, size) : fmt::format("({} % {} + {})", text, size, sort.low);
}

std::string RandomData::comparison(int depth) {
    if (!states.empty() && (readable.empty() || random_.percent(20))) {
        return fmt::format(fmt::runtime(random_.percent(80) ? "In({})" : "finished({})"), random_.pick(states));
    }
    const std::vector<Value> all = reads(depth - 1, [](const Sort&) { return true; });
    if (all.empty()) {
        return literal({});
    }
    const Value& subject = random_.pick(all);
    const Sort& sort = subject.sort;
    std::string test;
    if (has_old_values && random_.percent(15)) {
        const char* change = sort.kind == SortKind::boolean ? random_.pick(std::array{"rises", "falls"}) : "changes";
        test = fmt::format("{}({})", change, subject.text);
    } else if (sort.kind == SortKind::variant && random_.percent(60)) {
        test = fmt::format("({} is {})", subject.text, sort.constructor(static_cast<int>(random_.below(2))));
    } else if ((sort.kind == SortKind::array || sort.kind == SortKind::list) && random_.percent(50)) {
        test = fmt::format("({} in {})", value(sort.parts[0], depth - 1), subject.text);
    } else if (sort.kind == SortKind::number && random_.percent(60)) {
        static constexpr std::array patterns{" < $n)", " <= $n)", " > $n)", " >= $n)", " in [$v, $v])"};
        test = "(" + subject.text + expand(random_.pick(patterns), sort, depth);
    } else {
        test = "(" + subject.text + expand(random_.percent(50) ? " == $v)" : " != $v)", sort, depth);
    }
    return random_.percent(careless_percent) ? test : both(subject.needs, test);
}

std::string RandomData::on_list(const Sort& sort, int depth) {
    const std::vector<Value> lists = reads(0, [&](const Sort& other) { return other == sort; });
    if (lists.empty()) {
        return literal(sort);
    }
    const Value& list = random_.pick(lists);
    const std::string longer = fmt::format("append({}, {})", list.text, value(sort.parts[0], depth - 1));
    const std::string has_room = both(list.needs, fmt::format("(len({}) < {})", list.text, sort.high));
    const std::string shorter = guarded(
        {fmt::format("tail({})", list.text), sort, both(list.needs, fmt::format("({} != [])", list.text))}, "[]");
    return random_.percent(30) ? shorter : guarded({longer, sort, has_room}, shorter);
}

std::string RandomData::value(const Sort& sort, int depth) {
    if (depth <= 0 || random_.percent(20)) {
        const std::vector<Value> alike = reads(depth, [&](const Sort& other) { return other == sort; });
        if (alike.empty() && sort.kind == SortKind::boolean) {
            return comparison(0);
        }
        const std::string constant = literal(sort);
        return alike.empty() || random_.percent(25) ? constant : guarded(random_.pick(alike), constant);
    }
    const auto function = std::ranges::find(functions_, sort, &Function::result);
    if (function != functions_.end() && random_.percent(30)) {
        return fmt::format("{}({})", function->name, value(function->parameter, depth - 1));
    }
    if (random_.percent(10)) {
        return expand("(if $b then $v else $v)", sort, depth);
    }
    if (sort.kind == SortKind::boolean && random_.percent(8)) {
        const char* word = random_.percent(50) ? "forall" : "exists";
        return fmt::format("({})", quantified(word, range(0, 1), [&] { return condition(depth - 1); }));
    }
    if (sort.kind == SortKind::boolean) {
        static constexpr std::array patterns{"(not $b)", "(not $b)", "($b and $b)", "($b or $b)", "($b implies $b)"};
        return random_.percent(55) ? comparison(depth) : expand(random_.pick(patterns), sort, depth);
    }
    if (sort.kind == SortKind::number) {
        return fitted(sort, depth);
    }
    if (sort.kind == SortKind::list && random_.percent(75)) {
        return on_list(sort, depth);
    }
    if (sort.kind == SortKind::array && random_.percent(30)) {
        return fmt::format("[{}]", quantified("for", sort.parts[1], [&] { return value(sort.parts[0], depth - 1); }));
    }
    return built(sort, [&](const Sort& part) { return value(part, depth - 1); });
}

void RandomData::add_function() {
    const std::string name = fmt::format("fn{}", ++names_);
    const Sort parameter = sort(true);
    const Sort result = readable.empty() ? Sort() : random_.pick(readable).sort;
    const std::string constant = fmt::format("K{}", ++names_);
    declarations.push_back(fmt::format("const {}: {} = {}", constant, result.name, literal(result)));
    readable.push_back({constant, result});
    readable.push_back({"x", parameter});
    const std::string body = value(result);
    readable.pop_back();
    declarations.push_back(fmt::format("function {}(x: {}): {} = {}", name, parameter.name, result.name, body));
    functions_.push_back({name, parameter, result});
}

}  // namespace lockstep::machine
