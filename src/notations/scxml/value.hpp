#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "data/expr.hpp"
#include "notations/machine/chart.hpp"

// What an ECMAScript expression gives, in terms of a chart's variables.

namespace lockstep::scxml {

enum class Sort : std::uint8_t {
    error,  // it throws

    // Not known
    unknown,
    truthy,
    falsy,
    prefixed,  // a string that starts with `text`, which is not empty

    // Known
    undefined,
    null,
    nan,
    boolean,
    number,  // an integer
    string,
};

struct Case {
    Sort sort = Sort::unknown;
    std::string text;
    data::Expr value;        // of a Boolean or a number
    bool is_joined = false;  // a string made by `+`, of which a chart might make ever more
    data::Expr when = data::truth(true);

    bool is_known() const { return sort >= Sort::undefined; }
    bool is_unknown() const { return sort != Sort::error && !is_known(); }
    bool has_value() const { return sort == Sort::boolean || sort == Sort::number; }
};

/// In each state exactly one case applies.
using Value = std::vector<Case>;

inline Value just(Sort sort, std::string text = {}) { return {{sort, std::move(text)}}; }
inline Value boolean(data::Expr value) { return {{Sort::boolean, {}, std::move(value)}}; }
inline Value integer(data::Expr value) { return {{Sort::number, {}, std::move(value)}}; }

/// With cases that are alike joined, and impossible ones left out. Unknown if it would be very large.
Value merged(Value cases);

Value chosen(const data::Expr& condition, Value then, Value otherwise);

/// What `next` makes of each case but an error, which stays.
Value mapped(const Value& value, const std::function<Value(const Case&)>& next);
Value mapped(const Value& left, const Value& right, const std::function<Value(const Case&, const Case&)>& next);

/// With a case for each Boolean or number, which is unknown where there would be many.
Value as_constants(const Value& value);
Value as_number(const Value& value);
Value as_string(const Value& value);

/// A Boolean, or unknown.
Value as_boolean(const Value& value);

data::Expr throws(const Value& value);
bool may_be_unknown(const Value& value);

/// An error counts as false.
machine::Condition as_condition(const Value& value);

}  // namespace lockstep::scxml
