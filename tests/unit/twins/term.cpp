#include "term.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include "lts/alphabet.hpp"

namespace lockstep::twin {
namespace {

using data::Value;
using TermOp = Term::Op;

data::TypePtr numbers(std::string name, Value low, Value high) {
    return std::make_shared<data::Type>(data::Type{std::move(name), low, high});
}

Value modulo(Value number, Value divisor) { return ((number % divisor) + divisor) % divisor; }

/// The spelling of an infix operator, and how tightly it binds.
const std::map<TermOp, std::pair<std::string, int>>& infixes() {
    static const std::map<TermOp, std::pair<std::string, int>> all{
        {TermOp::implies, {"=>", 1}}, {TermOp::or_, {"||", 2}},     {TermOp::and_, {"&&", 3}},
        {TermOp::equal, {"==", 4}},   {TermOp::unequal, {"!=", 4}}, {TermOp::less, {"<", 5}},
        {TermOp::at_most, {"<=", 5}}, {TermOp::greater, {">", 5}},  {TermOp::at_least, {">=", 5}},
        {TermOp::plus, {"+", 6}},     {TermOp::minus, {"-", 6}},    {TermOp::times, {"*", 7}},
        {TermOp::div, {"div", 7}},    {TermOp::mod, {"mod", 7}},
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
        case TermOp::constant:
            return term.value;
        case TermOp::bound:
            return bound[term.value];
        case TermOp::model_variable:
            return state[term.value];
        case TermOp::implies:
            return x == 0 || y != 0;
        case TermOp::or_:
            return x | y;
        case TermOp::and_:
            return x & y;
        case TermOp::equal:
            return x == y;
        case TermOp::unequal:
            return x != y;
        case TermOp::less:
            return x < y;
        case TermOp::at_most:
            return x <= y;
        case TermOp::greater:
            return x > y;
        case TermOp::at_least:
            return x >= y;
        case TermOp::plus:
            return x + y;
        case TermOp::minus:
            return x - y;
        case TermOp::times:
            return x * y;
        case TermOp::div:
            return (x - modulo(x, y)) / y;
        case TermOp::mod:
            return modulo(x, y);
        case TermOp::not_:
            return 1 - x;
        case TermOp::min:
            return std::min(x, y);
        case TermOp::max:
            return std::max(x, y);
        case TermOp::abs:
            return std::abs(x);
        case TermOp::succ:
            return x + 1;
        case TermOp::pred:
            return x - 1;
        case TermOp::if_:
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
        case TermOp::constant:
            return term.sort->spell(term.value);
        case TermOp::bound:
            return bound_name(term.value);
        case TermOp::model_variable:
            return variables[term.value].name;
        case TermOp::not_:
            return "!" + operand(0, 7);
        default:
            break;
    }
    static const std::map<TermOp, std::string> functions{{TermOp::min, "min"},   {TermOp::max, "max"},
                                                         {TermOp::abs, "abs"},   {TermOp::succ, "succ"},
                                                         {TermOp::pred, "pred"}, {TermOp::if_, "if"}};
    std::vector<std::string> arguments;
    arguments.reserve(term.operands.size());
    for (std::size_t i = 0; i < term.operands.size(); ++i) {
        arguments.push_back(operand(i, 0));
    }
    return lts::spell_label(functions.at(term.op), arguments);
}

}  // namespace lockstep::twin
