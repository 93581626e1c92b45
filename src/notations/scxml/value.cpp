#include "notations/scxml/value.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <map>

#include "base/budget.hpp"
#include "data/expr_size.hpp"
#include "data/terms.hpp"
#include "notations/scxml/script.hpp"

namespace lockstep::scxml {
namespace {

using data::Expr;

constexpr std::size_t max_pairs = 4096;
constexpr std::size_t max_operations = 10'000;
constexpr std::uint64_t max_constants = 64;

/// One case for several that are alike, with a condition only if that is wanted.
Case joined(Value alike, bool wants_condition) {
    Case made = alike.back();
    std::vector<Expr> whens;
    std::vector<Expr> truths;
    whens.reserve(alike.size());
    for (Case& one : alike) {
        made.is_joined = made.is_joined && one.is_joined;
        if (made.sort == Sort::boolean && alike.size() > 1) {
            truths.push_back(data::both(one.when, std::move(one.value)));
        } else if (made.sort == Sort::number && &one != &alike.back()) {
            made.value = data::choice(one.when, std::move(one.value), std::move(made.value));
        }
        whens.push_back(std::move(one.when));
    }
    if (!truths.empty()) {
        made.value = data::any_of(std::move(truths));
    }
    made.when = wants_condition ? data::any_of(std::move(whens)) : data::truth(true);
    return made;
}

void add_cases(Value& all, const Expr& when, Value some) {
    for (Case& one : some) {
        one.when = data::both(when, std::move(one.when));
        all.push_back(std::move(one));
    }
}

Value number_in(const std::string& string) {
    const absl::string_view text = absl::StripAsciiWhitespace(string);
    data::Value value = 0;
    if (text.empty() || (absl::SimpleAtoi(text, &value) && value >= -max_safe_integer && value <= max_safe_integer)) {
        return integer(data::number(value));
    }
    return just(absl::ascii_isalpha(text.front()) && text != "Infinity" ? Sort::nan : Sort::unknown);
}

Expr where(const Value& value, bool (*wanted)(const Case&)) {
    std::vector<Expr> whens;
    for (const Case& one : value) {
        if (wanted(one)) {
            whens.push_back(one.sort == Sort::boolean ? data::both(one.when, one.value) : one.when);
        }
    }
    return data::any_of(std::move(whens));
}

}  // namespace

Value merged(Value cases) {
    std::map<std::pair<Sort, std::string>, Value> groups;
    for (Case& one : cases) {
        checkpoint();
        if (!data::is_false(one.when)) {
            Value& group = groups[{one.sort, one.text}];
            group.push_back(std::move(one));
        }
    }
    Value all;
    std::size_t size = 0;
    for (auto& [key, group] : groups) {
        all.push_back(joined(std::move(group), groups.size() > 1));
        size += size_of(all.back().when) + size_of(all.back().value);
    }
    return size > max_operations || all.empty() ? just(Sort::unknown) : all;
}

Value chosen(const Expr& condition, Value then, Value otherwise) {
    Value all;
    add_cases(all, condition, std::move(then));
    add_cases(all, data::negated(condition), std::move(otherwise));
    return merged(std::move(all));
}

Value mapped(const Value& value, const std::function<Value(const Case&)>& next) {
    Value all;
    for (Case one : value) {
        const Expr when = std::exchange(one.when, data::truth(true));
        add_cases(all, when, one.sort == Sort::error ? Value{one} : next(one));
    }
    return merged(std::move(all));
}

Value mapped(const Value& left, const Value& right, const std::function<Value(const Case&, const Case&)>& next) {
    if (left.size() * right.size() > max_pairs) {
        return chosen(data::either(throws(left), throws(right)), just(Sort::error), just(Sort::unknown));
    }
    return mapped(left, [&](const Case& a) { return mapped(right, [&](const Case& b) { return next(a, b); }); });
}

Value as_constants(const Value& value) {
    Value all;
    for (const Case& one : value) {
        if (!one.has_value() || one.value.op == data::Op::constant) {
            all.push_back(one);
        } else if (one.value.type->size() > max_constants) {
            all.push_back({.when = one.when});
        } else {
            for (data::Value each = one.value.type->low; each <= one.value.type->high; ++each) {
                all.push_back({.sort = one.sort,
                               .value = one.sort == Sort::number ? data::number(each) : data::truth(each != 0),
                               .when = data::both(one.when, data::equals(one.value, each))});
            }
        }
    }
    return all;
}

Value as_number(const Value& value) {
    return mapped(value, [](const Case& one) {
        switch (one.sort) {
            case Sort::undefined:
                return just(Sort::nan);
            case Sort::null:
                return integer(data::number(0));
            case Sort::boolean:
                return integer(data::choice(one.value, data::number(1), data::number(0)));
            case Sort::string:
                return number_in(one.text);
            default:
                return one.is_known() ? Value{one} : just(Sort::unknown);
        }
    });
}

Value as_string(const Value& value) {
    return mapped(as_constants(value), [](const Case& one) {
        switch (one.sort) {
            case Sort::undefined:
                return just(Sort::string, "undefined");
            case Sort::null:
                return just(Sort::string, "null");
            case Sort::nan:
                return just(Sort::string, "NaN");
            case Sort::boolean:
                return just(Sort::string, one.value.value != 0 ? "true" : "false");
            case Sort::number:
                return just(Sort::string, std::to_string(one.value.value));
            default:
                return one.sort == Sort::string || one.sort == Sort::prefixed ? Value{one} : just(Sort::unknown);
        }
    });
}

Value as_boolean(const Value& value) {
    return mapped(value, [](const Case& one) {
        switch (one.sort) {
            case Sort::unknown:
            case Sort::boolean:
                return Value{one};
            case Sort::number:
                return boolean(data::negated(data::equals(one.value, 0)));
            default:
                return boolean(data::truth(one.sort == Sort::truthy || !one.text.empty()));
        }
    });
}

Expr throws(const Value& value) {
    return where(value, [](const Case& one) { return one.sort == Sort::error; });
}

bool may_be_unknown(const Value& value) { return std::ranges::any_of(value, &Case::is_unknown); }

machine::Condition as_condition(const Value& value) {
    const Value truth = as_boolean(value);
    Expr holds = where(truth, [](const Case& one) { return one.sort == Sort::boolean; });
    if (!may_be_unknown(truth)) {
        return {std::move(holds)};
    }
    return {data::either(holds, where(truth, [](const Case& one) { return one.is_unknown(); })), holds};
}

}  // namespace lockstep::scxml
