#include "term_random.hpp"

#include <array>

namespace lockstep::twin {
namespace {

using data::TypePtr;
using data::Value;
using TermOp = Term::Op;

constexpr std::array equalities{TermOp::equal, TermOp::unequal};
constexpr std::array comparisons{TermOp::equal,   TermOp::unequal, TermOp::less,
                                 TermOp::at_most, TermOp::greater, TermOp::at_least};

}  // namespace

Term constant_term(const TypePtr& sort, Value value) { return {.sort = sort, .value = value}; }

Term compare(TermOp op, const Term& left, const Term& right) { return {op, bool_sort(), {left, right}}; }

bool are_comparable(const TypePtr& left, const TypePtr& right) {
    return left == right || (is_number(left) && is_number(right));
}

Term TermSource::variable(std::size_t place) const {
    return {.op = TermOp::bound, .sort = scope[place].sort, .value = static_cast<Value>(place)};
}

Term TermSource::leaf(const TypePtr& sort, bool must_be_bounded) {
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < scope.size(); ++place) {
        if (are_comparable(scope[place].sort, sort) && (scope[place].is_bounded || !must_be_bounded)) {
            places.push_back(place);
        }
    }
    if (!places.empty() && random_.percent(75)) {
        return variable(random_.pick(places));
    }
    return constant_term(sort, static_cast<Value>(random_.below(is_number(sort) ? 3 : sort->size())));
}

Term TermSource::state_test() {
    const std::size_t place = random_.below(space_.variables.size());
    const TypePtr& type = space_.variables[place].type;
    Term read{.op = TermOp::model_variable, .sort = type, .value = static_cast<Value>(place)};
    if (type == data::boolean_type()) {
        read.sort = bool_sort();
        return read;
    }
    const Term other = random_.percent(50) ? leaf(type, true) : constant_term(type, random_.pick(space_.values)[place]);
    return compare(random_.pick(equalities), read, other);
}

Term TermSource::variable_test() {
    const std::size_t place = random_.below(scope.size());
    const auto [sort, is_bounded] = scope[place];
    if (!is_number(sort)) {
        const Term other = leaf(sort, true);
        return compare(random_.pick(equalities), variable(place), other);
    }
    const Term other = is_bounded ? number() : constant_term(int_sort(), static_cast<Value>(random_.below(6)) - 2);
    return compare(random_.pick(comparisons), variable(place), other);
}

Term TermSource::condition(bool reads_state, std::size_t depth) {
    if (depth > 0 && random_.percent(15)) {
        return {TermOp::not_, bool_sort(), {condition(reads_state, depth - 1)}};
    }
    if (depth > 0 && random_.percent(25)) {
        return {random_.pick(std::array{TermOp::and_, TermOp::or_, TermOp::implies}),
                bool_sort(),
                {condition(reads_state, depth - 1), condition(reads_state, depth - 1)}};
    }
    if (reads_state && !space_.variables.empty() && random_.percent(75)) {
        return state_test();
    }
    if (!scope.empty()) {
        return variable_test();
    }
    return {random_.pick(comparisons), bool_sort(), {number(), number()}};
}

Term TermSource::number(std::size_t depth) {
    if (depth == 0 || random_.percent(50)) {
        return leaf(int_sort(), true);
    }
    const Term first = number(depth - 1);
    switch (random_.below(6)) {
        case 0:
            return {random_.pick(std::array{TermOp::abs, TermOp::succ, TermOp::pred}), int_sort(), {first}};
        case 1:
            return {
                random_.pick(std::array{TermOp::div, TermOp::mod}), int_sort(), {first, constant_term(nat_sort(), 2)}};
        case 2:
            return {TermOp::if_, int_sort(), {leaf(bool_sort(), true), first, number(depth - 1)}};
        default:
            return {random_.pick(std::array{TermOp::plus, TermOp::minus, TermOp::times, TermOp::min, TermOp::max}),
                    int_sort(),
                    {first, number(depth - 1)}};
    }
}

Term TermSource::parameter(const TypePtr& sort) {
    if (sort == bool_sort()) {
        return {TermOp::not_, sort, {leaf(sort, true)}};
    }
    if (random_.percent(30)) {
        return {TermOp::min, sort, {{TermOp::abs, sort, {number()}}, constant_term(sort, 2)}};
    }
    return {TermOp::mod, sort, {{TermOp::plus, sort, {number(1), constant_term(sort, 1)}}, constant_term(sort, 3)}};
}

Term TermSource::literal(const std::string& text) const {
    if (text.find_first_not_of("-0123456789") == std::string::npos) {
        return constant_term(int_sort(), std::stoi(text));
    }
    std::vector<TypePtr> sorts{bool_sort()};
    for (const data::Variable& variable : space_.variables) {
        sorts.push_back(variable.type);
    }
    for (const TypePtr& sort : sorts) {
        if (const auto name = std::ranges::find(sort->names, text); name != sort->names.end()) {
            return constant_term(sort, name - sort->names.begin());
        }
    }
    return constant_term(data::enumeration("Constructors", {text}), 0);
}

Term TermSource::argument(const std::string& text) {
    Term given = literal(text);
    Term other = leaf(given.sort, false);
    if (other.op == TermOp::constant) {
        return is_number(given.sort) && random_.percent(15) ? number() : given;
    }
    if (is_number(other.sort) && random_.percent(15)) {
        return {TermOp::plus, other.sort, {other, constant_term(nat_sort(), 1)}};
    }
    return other;
}

}  // namespace lockstep::twin
