#include "motion/solver/formulas.hpp"

#include <algorithm>

#include "base/budget.hpp"

namespace lockstep::motion {

Formulas::Formulas() {
    make(Op::any, {});
    make(Op::all, {});
}

Formula Formulas::append(Node node) {
    checkpoint();
    nodes_.push_back(std::move(node));
    return static_cast<Formula>(nodes_.size() - 1);
}

Formula Formulas::make(Op op, std::vector<Formula> operands, bool is_linear) {
    const auto [entry, is_new] = known_.try_emplace({op, operands}, nodes_.size());
    if (!is_new) {
        return entry->second;
    }
    Node node{.op = op, .operands = std::move(operands), .is_linear = is_linear, .has_quantifier = op == Op::forall};
    for (const Formula operand : node.operands) {
        node.is_linear &= nodes_[operand].is_linear;
        node.has_quantifier |= nodes_[operand].has_quantifier;
    }
    return append(std::move(node));
}

Formula Formulas::number(const Number& value) {
    const auto [entry, is_new] = numbers_.try_emplace(value, nodes_.size());
    return is_new ? append({.number = value}) : entry->second;
}

Formula Formulas::real(std::string name) { return append({.op = Op::real, .name = std::move(name)}); }

Formula Formulas::boolean(std::string name) { return append({.op = Op::boolean, .name = std::move(name)}); }

Formula Formulas::add(Formula a, Formula b) {
    if (constant(b) == nullptr) {
        return constant(a) == nullptr ? make(Op::add, {a, b}) : add(b, a);
    }
    return constant(a) != nullptr ? number(*constant(a) + *constant(b)) : *constant(b) == 0 ? a : make(Op::add, {a, b});
}

Formula Formulas::multiply(Formula a, Formula b) {
    const Number* const factor = constant(a);
    if (factor == nullptr) {
        return constant(b) == nullptr ? make(Op::multiply, {a, b}, false) : multiply(b, a);
    }
    if (constant(b) != nullptr) {
        return number(*factor * *constant(b));
    }
    return *factor == 0 ? a : *factor == 1 ? b : make(Op::multiply, {a, b});
}

Formula Formulas::divide(Formula a, Formula b) {
    const Number* const divisor = constant(b);
    return divisor == nullptr ? make(Op::divide, {a, b}, false) : *divisor == 0 ? b : multiply(number(1 / *divisor), a);
}

Formula Formulas::choice(Formula condition, Formula a, Formula b) {
    return condition == yes || a == b ? a : condition == no ? b : make(Op::choice, {condition, a, b});
}

Formula Formulas::compare(Op op, Formula a, Formula b) {
    if (a == b) {
        return truth(op != Op::less);
    }
    if (constant(a) != nullptr && constant(b) != nullptr) {
        return truth(op != Op::equal && *constant(a) < *constant(b));
    }
    return make(op, {a, b});
}

Formula Formulas::negation(Formula a) {
    if (a == yes || a == no) {
        return truth(a == no);
    }
    return nodes_[a].op == Op::negation ? nodes_[a].operands.front() : make(Op::negation, {a});
}

Formula Formulas::connect(Op op, std::vector<Formula> operands) {
    const Formula settles = truth(op == Op::any);
    if (std::ranges::count(operands, settles) > 0) {
        return settles;
    }
    std::erase(operands, truth(op == Op::all));
    std::ranges::sort(operands);
    operands.erase(std::ranges::unique(operands).begin(), operands.end());
    return operands.size() == 1 ? operands.front() : make(op, std::move(operands));
}

Formula Formulas::forall(std::vector<Formula> variables, Formula body) {
    if (variables.empty() || body == yes || body == no) {
        return body;
    }
    variables.push_back(body);
    return make(Op::forall, std::move(variables));
}

}  // namespace lockstep::motion
