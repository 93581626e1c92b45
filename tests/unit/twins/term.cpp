#include "term.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "lts/alphabet.hpp"

namespace lockstep::twin {
namespace {

using data::Value;
using Op = Term::Op;

data::TypePtr numbers(std::string name, Value low, Value high) {
    return std::make_shared<data::Type>(data::Type{std::move(name), low, high});
}

Value modulo(Value number, Value divisor) { return ((number % divisor) + divisor) % divisor; }

/// The spelling of an infix operator, and how tightly it binds.
const std::map<Op, std::pair<std::string, int>>& infixes() {
    static const std::map<Op, std::pair<std::string, int>> all{
        {Op::implies, {"=>", 1}},  {Op::or_, {"||", 2}},  {Op::and_, {"&&", 3}},    {Op::equal, {"==", 4}},
        {Op::unequal, {"!=", 4}},  {Op::less, {"<", 5}},  {Op::at_most, {"<=", 5}}, {Op::greater, {">", 5}},
        {Op::at_least, {">=", 5}}, {Op::plus, {"+", 6}},  {Op::minus, {"-", 6}},    {Op::times, {"*", 7}},
        {Op::div, {"div", 7}},     {Op::mod, {"mod", 7}},
    };
    return all;
}

}  // namespace

const data::TypePtr& bool_sort() {
    static const data::TypePtr sort = data::enumeration("Bool", {"false", "true"});
    return sort;
}

const data::TypePtr& nat_sort() {
    static const data::TypePtr sort = numbers("Nat", 0, 4);
    return sort;
}

const data::TypePtr& int_sort() {
    static const data::TypePtr sort = numbers("Int", -3, 4);
    return sort;
}

Value evaluate(const Term& term, std::span<const Value> bound, std::span<const Value> state) {
    const auto operand = [&](std::size_t i) {
        return i < term.operands.size() ? evaluate(term.operands[i], bound, state) : 0;
    };
    const Value x = operand(0);
    const Value y = operand(1);
    switch (term.op) {
        case Op::constant:
            return term.value;
        case Op::bound:
            return bound[term.value];
        case Op::model_variable:
            return state[term.value];
        case Op::implies:
            return x == 0 || y != 0;
        case Op::or_:
            return x | y;
        case Op::and_:
            return x & y;
        case Op::equal:
            return x == y;
        case Op::unequal:
            return x != y;
        case Op::less:
            return x < y;
        case Op::at_most:
            return x <= y;
        case Op::greater:
            return x > y;
        case Op::at_least:
            return x >= y;
        case Op::plus:
            return x + y;
        case Op::minus:
            return x - y;
        case Op::times:
            return x * y;
        case Op::div:
            return (x - modulo(x, y)) / y;
        case Op::mod:
            return modulo(x, y);
        case Op::not_:
            return 1 - x;
        case Op::min:
            return std::min(x, y);
        case Op::max:
            return std::max(x, y);
        case Op::abs:
            return std::abs(x);
        case Op::succ:
            return x + 1;
        case Op::pred:
            return x - 1;
        case Op::if_:
            return x != 0 ? y : operand(2);
    }
    std::abort();
}

std::string bound_name(std::size_t place) { return "v" + std::to_string(place) + (place % 2 == 0 ? "" : "'"); }

std::string print(const Term& term, std::span<const data::Variable> variables, bool minimal_brackets) {
    const auto operand = [&](std::size_t i, int outer_level) {
        const std::string text = print(term.operands[i], variables, minimal_brackets);
        const auto inner = infixes().find(term.operands[i].op);
        const bool brackets = inner != infixes().end() && (inner->second.second <= outer_level || !minimal_brackets);
        return brackets ? "(" + text + ")" : text;
    };
    if (const auto infix = infixes().find(term.op); infix != infixes().end()) {
        const auto& [spelling, level] = infix->second;
        return operand(0, level) + " " + spelling + " " + operand(1, level);
    }
    switch (term.op) {
        case Op::constant:
            return term.sort->spell(term.value);
        case Op::bound:
            return bound_name(term.value);
        case Op::model_variable:
            return variables[term.value].name;
        case Op::not_:
            return "!" + operand(0, 7);
        default:
            break;
    }
    static const std::map<Op, std::string> functions{{Op::min, "min"},   {Op::max, "max"},   {Op::abs, "abs"},
                                                     {Op::succ, "succ"}, {Op::pred, "pred"}, {Op::if_, "if"}};
    std::vector<std::string> arguments;
    arguments.reserve(term.operands.size());
    for (std::size_t i = 0; i < term.operands.size(); ++i) {
        arguments.push_back(operand(i, 0));
    }
    return lts::spell_label(functions.at(term.op), arguments);
}

}  // namespace lockstep::twin
