#include "notations/mcrl2/evaluator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace lockstep::mcrl2 {

Evaluator::Evaluator(const Program& program)
    : program(program), named_(program.functions.size()), domains_(program.sorts.count()) {
    terms.add(Term());
    for (Value function = 1; function < std::ssize(program.functions); ++function) {
        terms.add({function});
    }
}

void Evaluator::add_frame(const Node& place) {
    if (depth_ == max_depth) {
        throw InputError(place.location,
                         fmt::format("recursion here goes deeper than {} levels", format_count(max_depth)),
                         place.op >= Op::delta ? "a process must take an action before it calls itself, and must not "
                                                 "call itself inside '||' or an operator such as 'hide'"
                                               : "check that the equations come to an end");
    }
    poll_current_budget();
    frames_.emplace_back(program.frame_size);
    ++deepest_;
}

void Evaluator::check_work(const Node& place) const {
    poll_current_budget();
    if (work_ > max_work) {
        throw InputError(place.location,
                         fmt::format("the steps of one state take more than {} operations", format_count(max_work)),
                         "check that the equations come to an end, and that sums and quantifiers are small");
    }
}

Value Evaluator::reject(Value undefined) const {
    const Node& node = cause(undefined);
    if (node.op == Op::sum || node.op == Op::forall || node.op == Op::exists) {
        throw InputError(node.location,
                         fmt::format("an unbounded {} over {} is not supported",
                                     node.op == Op::sum ? "sum" : "quantifier", node.about->name),
                         fmt::format("a guard such as '{0} < 10' or '{0} in [...]' must leave at most {1} values",
                                     node.name, format_count(max_values)));
    }
    const bool is_map =
        (node.op == Op::call || node.op == Op::function) && program.functions[node.value].kind == Function::Kind::map;
    throw InputError(node.location, in_quotes(node.location.text()) + " has no value in a state that is reached",
                     is_map ? "no equation of " + in_quotes(node.name) + " applies"
                            : "the function is not defined for these arguments; guard it with a condition");
}

Value Evaluator::capture(const Node& node, const Value* slots) {
    const Frame row(*this, node);
    row.slots[0] = node.id;
    std::ranges::transform(node.free, row.slots + 1, [&](std::uint32_t slot) { return slots[slot]; });
    return terms.add(Term(row.slots, node.free.size() + 1));
}

const Node& Evaluator::restore(Term closure, Value* slots) const {
    const Node& node = *program.nodes[closure[0]];
    for (std::size_t i = 0; i < node.free.size(); ++i) {
        slots[node.free[i]] = closure[i + 1];
    }
    return node;
}

/// One operand can decide, even if another is undefined.
Value Evaluator::connective(const Node& node, Value* slots) {
    const Value decisive = node.op == Op::and_ ? 0 : 1;
    Value result = 1 - decisive;
    for (const Node& part : node.parts) {
        const Value truth = value(part, slots);
        if (is_undefined(truth)) {
            result = truth;
        } else if (truth == (node.op == Op::implies && &part == node.parts.data() ? 0 : decisive)) {
            return decisive;
        }
    }
    return result;
}

Value Evaluator::quantifier(const Node& node, Value* slots) {
    const Value decisive = node.op == Op::exists ? 1 : 0;
    const auto all = candidates(node, slots);
    if (!all) {
        return undefined(node);
    }
    Value result = 1 - decisive;
    for (auto next = all->begin(); next != all->end() && result != decisive; ++next) {
        spend(node);
        slots[node.value] = *next;
        const Value truth = value(node.parts[0], slots);
        result = truth == 1 - decisive ? result : truth;
    }
    return result;
}

/// 1, 0 or undefined. Binds the pattern's variables.
Value Evaluator::match(const Node& pattern, Value subject, Value* slots) {
    if (pattern.op == Op::bind) {
        slots[pattern.value] = subject;
        return is_undefined(subject) || subject >= pattern.sort->lowest() ? 1 : 0;
    }
    if (is_undefined(subject)) {
        return subject;
    }
    const Frame level(*this, pattern);
    const auto match_parts = [&](Term parts) {
        Value matches = parts.size() == pattern.parts.size() ? 1 : 0;
        for (std::size_t i = 0; i < parts.size() && matches == 1; ++i) {
            matches = match(pattern.parts[i], parts[i], slots);
        }
        return matches;
    };
    if (pattern.op == Op::prepend) {
        return match_parts(terms[subject]);
    }
    if (pattern.op == Op::list) {
        return pattern.parts.empty() ? Value{subject == nil} : match_parts(elements(subject, pattern));
    }
    if (pattern.op == Op::append) {
        const std::vector<Value> all = elements(subject, pattern);
        return all.empty() ? 0 : match_parts(std::array{prepend(Term(all).first(all.size() - 1), nil), all.back()});
    }
    if (pattern.op == Op::call && program.functions[pattern.value].kind == Function::Kind::constructor) {
        return terms[subject][0] == pattern.value ? match_parts(terms[subject].subspan(1)) : 0;
    }
    const Value wanted = value(pattern, slots);
    return is_undefined(wanted) ? wanted : equal(wanted, subject, *pattern.sort, pattern);
}

/// The first equation that is known to apply gives the value.
Value Evaluator::rewrite(const Node& place, const std::vector<const Equation*>& equations, const Value* arguments) {
    const Frame frame(*this, place);
    Value stuck = undefined(place);
    for (const Equation* equation : equations) {
        spend(place);
        const std::vector<Node>& patterns = equation->left.parts;
        Value applies = 1;
        for (std::size_t i = 0; i < patterns.size() && applies == 1; ++i) {
            applies = match(patterns[i], arguments[i], frame.slots);
        }
        applies = applies == 1 ? value(equation->condition, frame.slots) : applies;
        if (applies == 1) {
            return value(equation->right, frame.slots);
        }
        if (is_unoffered(applies)) {
            return applies;
        }
        stuck = applies == 0 ? stuck : applies;
    }
    return stuck;
}

Value Evaluator::named(const Node& place, Value number) {
    if (!named_[number]) {
        named_[number] = rewrite(place, program.functions[number].values, nullptr);
    }
    return *named_[number];
}

/// The arguments are in `row` from place 1 on.
Value Evaluator::call(const Node& place, Value number, Value* row) {
    const Function& function = program.functions[number];
    if (function.kind == Function::Kind::map) {
        const Value result = rewrite(place, function.equations, row + 1);
        return is_undefined(result) && !function.values.empty()
                   ? apply(place, *function.sort, named(place, number), row)
                   : result;
    }
    const Term arguments(row + 1, function.sort->parts.size() - 1);
    if (const auto stuck = std::ranges::find_if(arguments, is_undefined); stuck != arguments.end()) {
        return *stuck;
    }
    if (function.kind == Function::Kind::constructor) {
        row[0] = number;
        return terms.add(Term(row, arguments.size() + 1));
    }
    const Term term = terms[arguments[0]];
    const auto found = std::ranges::find(function.places, term[0], &Function::Place::constructor);
    if (function.kind == Function::Kind::recogniser) {
        return found != function.places.end() ? 1 : 0;
    }
    return found != function.places.end() ? term[found->field + 1] : undefined(place);
}

Value Evaluator::compute(const Node& node, Value* slots) {
    const Frame row(*this, node);
    const std::vector<Node>& parts = node.parts;
    switch (node.op) {
        case Op::and_:
        case Op::or_:
        case Op::implies:
            return connective(node, slots);
        case Op::not_: {
            const Value truth = value(parts[0], slots);
            return is_undefined(truth) ? truth : 1 - truth;
        }
        case Op::if_: {
            const Value truth = value(parts[0], slots);
            return is_undefined(truth) ? truth : value(parts[2 - truth], slots);
        }
        case Op::call:
            for (std::size_t i = 0; i < parts.size(); ++i) {
                row.slots[i + 1] = value(parts[i], slots);
            }
            return call(node, node.value, row.slots);
        case Op::apply:
            for (std::size_t i = 0; i < parts.size(); ++i) {
                row.slots[i] = value(parts[i], slots);
            }
            return apply(node, *parts[0].sort, row.slots[0], row.slots);
        case Op::where:
            for (std::size_t i = 0; i + 1 < parts.size(); ++i) {
                slots[node.value + i] = value(parts[i].parts[0], slots);
            }
            return value(parts.back(), slots);
        case Op::function:
            return node.sort->kind == Sort::Kind::function ? function_value(node, slots) : named(node, node.value);
        case Op::lambda:
            return function_value(node, slots);
        case Op::update:
            return update(node, slots);
        case Op::forall:
        case Op::exists:
            return quantifier(node, slots);
        case Op::list:
            return list(node, slots);
        default: {
            const Value a = value(parts[0], slots);
            const Value b = parts.size() > 1 ? value(parts[1], slots) : 0;
            return is_undefined(a) ? a : is_undefined(b) ? b : operate(node, a, b);
        }
    }
}

}  // namespace lockstep::mcrl2
