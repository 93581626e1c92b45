#include "symbolic/smt/unrolling.hpp"

#include <algorithm>
#include <functional>

namespace lockstep::symbolic::smt {

Literal Unrolling::at(std::size_t moment, Term gate) {
    if (const auto found = known_.find({moment, gate}); found != known_.end()) {
        return found->second;
    }
    for (std::vector<Place> stack{{moment, gate}}; !stack.empty();) {
        checkpoint();
        const Place place = stack.back();
        const std::size_t height = stack.size();
        if (known_.contains(place)) {
            stack.pop_back();
            continue;
        }
        std::vector<Literal> sources;
        for (const Place& source : sources_of(place)) {
            const auto found = known_.find(source);
            found == known_.end() ? stack.push_back(source) : sources.push_back(found->second);
        }
        if (stack.size() == height) {
            known_.emplace(place, encode(place.second, std::move(sources)));
        }
    }
    return known_.at({moment, gate});
}

void Unrolling::require(std::size_t moment, Term gate) {
    if (circuit_.gates[gate].op != Op::disjunction) {
        solver.add({at(moment, gate)});
        return;
    }
    std::vector<Literal> clause;
    for (const Place& source : sources_of({moment, gate})) {
        clause.push_back(at(moment, source.second));
    }
    solver.add(clause);
}

void Unrolling::require(std::size_t moment, std::span<const Term> gates) {
    for (const Term gate : gates) {
        require(moment, gate);
    }
}

std::vector<Term> Unrolling::true_among(std::size_t moment, std::span<const Term> variables) {
    std::vector<Term> found;
    for (const Term variable : variables) {
        if (const auto entry = known_.find({moment, variable}); entry != known_.end() && solver.value(entry->second)) {
            found.push_back(variable);
        }
    }
    return found;
}

std::vector<Unrolling::Place> Unrolling::sources_of(Place place) const {
    const auto [moment, gate] = place;
    if (const Circuit::Latch* latch = circuit_.find(gate); latch != nullptr && moment > 0) {
        return {{moment - 1, latch->next}};
    }
    const Terms::Node node = circuit_.gates[gate];
    std::vector<Place> sources;
    if (node.op != Op::conjunction && node.op != Op::disjunction) {
        std::ranges::for_each(node.operands(), [&](Term operand) { sources.emplace_back(moment, operand); });
        return sources;
    }
    // A tree of one junction takes only one variable of the solver.
    for (std::vector<Term> open{gate}; !open.empty();) {
        const Term part = open.back();
        const Terms::Node inner = circuit_.gates[part];
        open.pop_back();
        if (part == gate || (inner.op == node.op && !circuit_.is_shared(part))) {
            open.insert(open.end(), {inner.slots[0], inner.slots[1]});
        } else {
            sources.emplace_back(moment, part);
        }
    }
    return sources;
}

Literal Unrolling::encode(Term gate, std::vector<Literal> sources) {
    const auto constant = [](bool value) { return value ? Solver::truth : -Solver::truth; };
    switch (circuit_.gates[gate].op) {
        case Op::constant:
            return constant(gate == Terms::truth);
        case Op::variable: {
            const Circuit::Latch* latch = circuit_.find(gate);
            return !sources.empty()                               ? sources.front()
                   : latch != nullptr && start_ == Start::initial ? constant(latch->initial)
                                                                  : solver.fresh();
        }
        case Op::negation:
            return -sources[0];
        case Op::conjunction:
            return all_of(std::move(sources));
        case Op::disjunction:
            std::ranges::transform(sources, sources.begin(), std::negate());
            return -all_of(std::move(sources));
        case Op::equal:
            return choice(sources[0], sources[1], -sources[1]);
        default:
            return choice(sources[0], sources[1], sources[2]);
    }
}

Literal Unrolling::all_of(std::vector<Literal> parts) {
    std::erase(parts, Solver::truth);
    std::ranges::sort(parts);
    parts.erase(std::ranges::unique(parts).begin(), parts.end());
    if (std::ranges::any_of(
            parts, [&](Literal part) { return part == -Solver::truth || std::ranges::binary_search(parts, -part); })) {
        return -Solver::truth;
    }
    if (parts.size() < 2) {
        return parts.empty() ? Solver::truth : parts.front();
    }
    Literal& all = conjunctions_[parts];
    if (all == 0) {
        all = solver.fresh();
        for (Literal& part : parts) {
            solver.add({-all, part});
            part = -part;
        }
        parts.push_back(all);
        solver.add(parts);
    }
    return all;
}

Literal Unrolling::choice(Literal condition, Literal then, Literal otherwise) {
    if (then == otherwise || std::abs(condition) == Solver::truth) {
        return condition > 0 ? then : otherwise;
    }
    if (std::abs(then) == Solver::truth) {
        return then > 0 ? -all_of({-condition, -otherwise}) : all_of({-condition, otherwise});
    }
    if (std::abs(otherwise) == Solver::truth) {
        return choice(-condition, otherwise, then);
    }
    const Literal chosen = solver.fresh();
    solver.add({-condition, -then, chosen});
    solver.add({-condition, then, -chosen});
    solver.add({condition, -otherwise, chosen});
    solver.add({condition, otherwise, -chosen});
    return chosen;
}

}  // namespace lockstep::symbolic::smt
