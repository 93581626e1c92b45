#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "data/type.hpp"

namespace lockstep::twin {

// A sort is a type. `Nat` and `Int` are cut off where no random formula can tell further numbers apart.
const data::TypePtr& bool_sort();
const data::TypePtr& nat_sort();
const data::TypePtr& int_sort();

inline bool is_number(const data::TypePtr& sort) { return sort->names.empty(); }

/// A data expression of the mu-calculus.
struct Term {
    enum class Op : std::uint8_t {
        constant,
        bound,
        model_variable,
        implies,
        or_,
        and_,
        equal,
        unequal,
        less,
        at_most,
        greater,
        at_least,
        plus,
        minus,
        times,
        div,
        mod,
        not_,
        min,
        max,
        abs,
        succ,
        pred,
        if_,
    };

    Op op = Op::constant;
    data::TypePtr sort;
    std::vector<Term> operands;
    data::Value value = 0;  // or the place of a variable, among the bound ones from the outside in or in the model
};

data::Value evaluate(const Term& term, std::span<const data::Value> bound, std::span<const data::Value> state);

std::string bound_name(std::size_t place);
std::string print(const Term& term, std::span<const data::Variable> variables, bool minimal_brackets);

}  // namespace lockstep::twin
