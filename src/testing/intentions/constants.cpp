#include "testing/intentions/constants.hpp"

#include "testing/intentions/evaluator.hpp"

namespace lockstep::testing::intentions {
namespace {

using Kind = Term::Kind;

void fold(Term& term, Evaluator& evaluator) {
    for (Term& operand : term.operands) {
        fold(operand, evaluator);
    }
    const bool computes = term.kind == Kind::operation || (term.kind >= Kind::add && term.kind <= Kind::remainder);
    if (computes && std::ranges::all_of(term.operands, [](const Term& part) { return part.kind == Kind::constant; })) {
        if (const std::optional<Value> value = evaluator.evaluate(term, {})) {
            term = {Kind::constant, *value, {}, term.location};
        }
    }
}

void confine(Axiom& axiom, const Term& choice, Evaluator& evaluator) {
    std::optional<std::size_t> variable;
    std::vector<Value> values;
    for (const Term& equation : choice.operands) {
        if (equation.kind != Kind::equal || equation.operands[0].kind != Kind::variable) {
            return;
        }
        const Term& other = equation.operands[1];
        const bool is_ground = other.kind == Kind::constant || other.kind == Kind::input || other.kind == Kind::answer;
        bool is_plain = is_ground && variables_of(other).empty();
        for_each_part(other, [&](const Term& part) { is_plain = is_plain && part.kind != Kind::member; });
        if (!is_plain || variable.value_or(equation.operands[0].index()) != equation.operands[0].index()) {
            return;
        }
        variable = equation.operands[0].index();
        const std::optional<Value> value = evaluator.evaluate(other, {});
        if (value && evaluator.fits(axiom.variables[*variable], *value)) {
            values.push_back(*value);
        }
    }
    if (variable) {
        axiom.variables[*variable].domain = std::move(values);
    }
}

}  // namespace

void fold_constants(Axiom& axiom, Vocabulary& vocabulary) {
    Evaluator evaluator(vocabulary, {});
    fold(axiom.formula, evaluator);
    for (Term& condition : axiom.conditions) {
        fold(condition, evaluator);
        if (condition.kind == Kind::disjunction) {
            confine(axiom, condition, evaluator);
        }
    }
}

std::optional<std::size_t> unlike_integers(Vocabulary& vocabulary, const std::string& name, Kind kind, SortId sort) {
    const std::vector<lts::Subject::Operation>& all = vocabulary.signature().operations;
    const auto own = std::ranges::find_if(all, [&](const lts::Subject::Operation& one) {
        return one.name == name && one.parameters == std::vector{sort, sort} && one.result == sort;
    });
    if (own == all.end() || vocabulary.type_of(sort).kind != Type::Kind::integer) {
        return std::nullopt;
    }
    std::vector<Value> samples{-3, -1, 0, 1, 2, 3, 5};
    if (const Range range = vocabulary.range_of(sort); range.is_bounded()) {
        samples.insert(samples.end(), {range.low, range.high});
    }
    const auto number = static_cast<std::size_t>(own - all.begin());
    Evaluator evaluator(vocabulary, {});
    for (const Value a : samples) {
        for (const Value b : samples) {
            const std::optional<Value> result = vocabulary.apply(number, {a, b});
            if (result && result != evaluator.evaluate({kind, 0, {{.value = a}, {.value = b}}}, {})) {
                return number;
            }
        }
    }
    return std::nullopt;
}

}  // namespace lockstep::testing::intentions
