#include "symbolic/smt/circuit.hpp"

#include <algorithm>

namespace lockstep::symbolic::smt {

Term Circuit::once(Term gate) {
    const Term was = fresh();
    latch(was, gates.either(was, gate));
    return was;
}

const Circuit::Latch* Circuit::find(Term variable) const {
    const auto found = latches_.find(variable);
    return found == latches_.end() ? nullptr : &found->second;
}

Term Circuit::outside(const Cube& cube) const {
    std::vector<Term> bits(cube.size());
    std::ranges::transform(cube, bits.begin(),
                           [&](Bit bit) { return gates.equal(bit.variable, Terms::boolean(!bit.value)); });
    return gates.any_of(bits);
}

bool Circuit::is_shared(Term gate) const {
    for (; uses_.size() < gates.size(); uses_.push_back(0)) {
        const Terms::Node node = gates[uses_.size()];
        std::ranges::for_each(node.operands(), [&](Term operand) { ++uses_[operand]; });
    }
    return uses_[gate] > 1;
}

void Circuit::add_fact(Term fact) {
    if (fact != Terms::truth && known_facts_.insert(fact).second) {
        facts_.push_back({fact, gates.variables_of({&fact, 1})});
    }
}

Circuit::Cone Circuit::cone_of(std::span<const Term> roots) const {
    Cone cone;
    std::vector<bool> is_in(gates.size());
    for (std::vector<Term> open(roots.begin(), roots.end()); !open.empty();) {
        const Term root = open.back();
        open.pop_back();
        gates.visit(
            root, [&](Term term) -> bool { return is_in[term]; },
            [&](Term term) {
                is_in[term] = true;
                cone.gates.push_back(term);
                if (const Latch* latch = find(term)) {
                    open.push_back(latch->next);
                }
            });
    }
    std::ranges::sort(cone.gates);
    for (const Term term : cone.gates) {
        if (gates[term].op == Op::variable) {
            (find(term) != nullptr ? cone.latches : cone.inputs).push_back(term);
        }
    }
    for (const Fact& fact : facts_) {
        if (std::ranges::all_of(fact.variables, [&](std::size_t one) -> bool { return is_in[gates.variable(one)]; })) {
            cone.facts.push_back(fact.gate);
        }
    }
    return cone;
}

void Circuit::evaluate(const Cone& cone, Values& values) const {
    for (const Term term : cone.gates) {
        const Terms::Node node = gates[term];
        const auto [a, b, c] = node.slots;
        switch (node.op) {
            case Op::variable:
                break;
            case Op::constant:
                values[term] = in_all_runs(term == Terms::truth);
                break;
            case Op::negation:
                values[term] = ~values[a];
                break;
            case Op::conjunction:
                values[term] = values[a] & values[b];
                break;
            case Op::disjunction:
                values[term] = values[a] | values[b];
                break;
            case Op::equal:
                values[term] = ~(values[a] ^ values[b]);
                break;
            default:
                values[term] = (values[a] & values[b]) | (~values[a] & values[c]);
        }
    }
}

void Circuit::simulate(const Cone& cone, const Stimulus& stimulus,
                       const std::function<void(const Values&)>& visit) const {
    Values before;
    for (const Inputs& inputs : stimulus) {
        poll_current_budget();
        Values values(gates.size());
        for (const Term term : cone.latches) {
            values[term] = before.empty() ? in_all_runs(find(term)->initial) : before[find(term)->next];
        }
        for (const Term input : inputs) {
            values[input] = in_all_runs(true);
        }
        evaluate(cone, values);
        visit(values);
        before = std::move(values);
    }
}

}  // namespace lockstep::symbolic::smt
