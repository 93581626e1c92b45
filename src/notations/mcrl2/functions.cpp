// Functions as values. One with a small domain is a table of its results, so equal functions are one term. Any other
// is a closure, or a closure followed by the arguments, in order, and results at which it differs from that.

#include <algorithm>

#include "base/diagnostic.hpp"
#include "notations/mcrl2/evaluator.hpp"

namespace lockstep::mcrl2 {

/// Of a lambda or of a function's name.
Value Evaluator::function_value(const Node& node, const Value* slots) {
    const bool is_name = node.op == Op::function;
    if (is_name && !program.functions[node.value].values.empty() && program.functions[node.value].equations.empty()) {
        return named(node, node.value);
    }
    // A name is one function wherever it is written.
    const Value closure =
        is_name ? closures_.try_emplace(node.value, capture(node, slots)).first->second : capture(node, slots);
    if (!node.sort->is_table) {
        return closure;
    }
    if (const auto known = tables_.find(closure); known != tables_.end()) {
        return known->second;
    }
    const Frame row(*this, node);
    std::vector<Value> results{table};
    for (const std::vector<Value>& arguments : combinations(node.sort->arguments())) {
        std::ranges::copy(arguments, row.slots + 1);
        results.push_back(apply(node, *node.sort, closure, row.slots));
    }
    return tables_[closure] = terms.add(results);
}

/// The arguments are in `row` from place 1 on.
Value Evaluator::apply(const Node& place, const Sort& sort, Value function, Value* row) {
    if (is_undefined(function)) {
        return function;
    }
    spend(place);
    const Term term = terms[function];
    const Term arguments(row + 1, sort.parts.size() - 1);
    if (term[0] == table) {
        std::size_t at = 0;
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            if (is_undefined(arguments[i])) {
                return arguments[i];
            }
            at = at * sort.parts[i]->size + place_of(arguments[i], *sort.parts[i]);
        }
        return term[at + 1];
    }
    const Frame frame(*this, place);
    if (term[0] == updated) {
        for (std::size_t i = 2; i < term.size(); i += 2) {
            if (const Value same = equal(term[i], arguments[0], *sort.parts[0], place); same != 0) {
                return same == 1 ? term[i + 1] : same;
            }
        }
        return apply(place, sort, term[1], row);
    }
    const Node& node = restore(term, frame.slots);
    if (node.op == Op::function) {
        return call(node, node.value, row);
    }
    std::ranges::copy(arguments, frame.slots + node.value);
    return value(node.parts[0], frame.slots);
}

Value Evaluator::update(const Node& node, Value* slots) {
    const Value function = value(node.parts[0], slots);
    const Value argument = value(node.parts[1], slots);
    const Value result = value(node.parts[2], slots);
    if (const Value least = std::min({function, argument, result}); is_undefined(least)) {
        return least;
    }
    const Sort& domain = *node.sort->parts[0];
    const Term old = terms[function];
    std::vector<Value> term = old[0] < 0 ? std::vector(old.begin(), old.end()) : std::vector<Value>{updated, function};
    if (old[0] == table) {
        term[place_of(argument, domain) + 1] = result;
        return terms.add(term);
    }
    for (auto at = term.begin() + 2; at != term.end(); at += 2) {
        spend(node);
        if (need(equal(*at, argument, domain, node)) == 1) {
            term.erase(at, at + 2);
            break;
        }
    }
    const Frame row(*this, node);
    row.slots[1] = argument;
    if (apply(node, *node.sort, term[1], row.slots) != result) {
        auto at = term.begin() + 2;
        while (at != term.end() && *at < argument) {
            at += 2;
        }
        term.insert(at, {argument, result});
    }
    return term.size() == 2 ? term[1] : terms.add(term);
}

/// Tries all arguments, or for two updates of one closure those at which either is updated.
Value Evaluator::equal_functions(Value a, Value b, const Sort& sort, const Node& place) {
    const auto base = [&](Value function) { return terms[function][0] == updated ? terms[function][1] : function; };
    std::vector<std::vector<Value>> samples;
    if (base(a) == base(b)) {
        for (const Term term : {terms[a], terms[b]}) {
            for (std::size_t i = 2; term[0] == updated && i < term.size(); i += 2) {
                samples.push_back({term[i]});
            }
        }
    } else if (size_of_product(sort.arguments()) <= max_values) {
        samples = combinations(sort.arguments());
    } else {
        throw InputError(place.location, "comparing unrelated functions on an unbounded domain is not supported",
                         "make both by updating one constant, or compare their values");
    }
    const Frame row(*this, place);
    Value result = 1;
    for (auto next = samples.begin(); next != samples.end() && result != 0; ++next) {
        std::ranges::copy(*next, row.slots + 1);
        const Value left = apply(place, sort, a, row.slots);
        const Value same = equal(left, apply(place, sort, b, row.slots), *sort.parts.back(), place);
        result = same == 1 ? result : same;
    }
    return result;
}

}  // namespace lockstep::mcrl2
