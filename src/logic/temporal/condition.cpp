#include "logic/temporal/condition.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "base/budget.hpp"

namespace lockstep::logic::temporal {
namespace {

/// The truth of a condition at `size` places at once, given that of its atoms.
Flags evaluate(const Formula& formula, std::size_t size, const std::function<Flags(const Formula&)>& atom) {
    poll_current_budget();
    if (formula.op == Op::truth || formula.op == Op::falsity) {
        return Flags(size, formula.op == Op::truth ? 1 : 0);
    }
    if (formula.op < Op::negation) {
        return atom(formula);
    }
    Flags result = evaluate(formula.operands.front(), size, atom);
    if (formula.op == Op::negation || formula.op == Op::implication || formula.op == Op::equivalence) {
        std::ranges::transform(result, result.begin(), [](std::uint8_t flag) { return flag ^ 1; });
    }
    for (const Formula& operand : std::span(formula.operands).subspan(1)) {
        const Flags other = evaluate(operand, size, atom);
        if (formula.op == Op::conjunction) {
            std::ranges::transform(result, other, result.begin(), std::bit_and());
        } else if (formula.op == Op::equivalence) {
            std::ranges::transform(result, other, result.begin(), std::bit_xor());
        } else {
            std::ranges::transform(result, other, result.begin(), std::bit_or());
        }
    }
    return result;
}

Flags states_of(const Formula& atom, const Space& space) {
    if (atom.op == Op::state) {
        return space.satisfying(atom.expr);
    }
    const Flags wanted = atom.op == Op::enabled ? labels_of(atom.operands.front(), space.graph.labels()) : Flags();
    Flags states(space.known);
    for (lts::StateId state = 0; state < space.known; ++state) {
        const auto edges = space.graph.edges(state);
        const bool holds =
            atom.op == Op::deadlock ? edges.empty()
            : atom.op == Op::busy
                ? edges.size() == 1 && space.graph.labels()[edges.front().label].direction == lts::Direction::output
                : std::ranges::any_of(edges, [&](lts::Edge edge) { return wanted[edge.label] != 0; });
        states[state] = holds ? 1 : 0;
    }
    return states;
}

void refine(std::vector<std::uint32_t>& classes, const Formula& formula, const lts::Alphabet& labels) {
    if (formula.op == Op::action) {
        std::map<std::pair<std::uint32_t, bool>, std::uint32_t> finer;
        for (lts::LabelId label = 0; label < classes.size(); ++label) {
            checkpoint();
            classes[label] = finer.try_emplace({classes[label], is_taken(formula.action, label, labels)}, finer.size())
                                 .first->second;
        }
    } else if (formula.op != Op::enabled) {
        for (const Formula& operand : formula.operands) {
            refine(classes, operand, labels);
        }
    }
}

}  // namespace

bool is_taken(const ActionPattern& action, lts::LabelId label, const lts::Alphabet& labels) {
    return label < labels.size() && action.matches(labels[label]);
}

Flags labels_of(const Formula& actions, const lts::Alphabet& labels) {
    return evaluate(actions, labels.size(), [&](const Formula& atom) {
        Flags matching(labels.size());
        for (lts::LabelId label = 0; label < matching.size(); ++label) {
            matching[label] = is_taken(atom.action, label, labels) ? 1 : 0;
        }
        return matching;
    });
}

std::vector<std::uint32_t> label_classes(const std::vector<const Formula*>& formulas, const lts::Alphabet& labels) {
    std::vector<std::uint32_t> classes(labels.size() + 1);
    for (const Formula* formula : formulas) {
        refine(classes, *formula, labels);
    }
    return classes;
}

Condition::Condition(const Formula& formula, const Space& space)
    : row_of_(label_classes({&formula}, space.graph.labels())) {
    std::map<const Formula*, Flags> state_atoms;
    for (lts::LabelId label = 0; label < row_of_.size(); ++label) {
        if (row_of_[label] < rows_.size()) {
            continue;  // classes are numbered as they first appear
        }
        rows_.push_back(evaluate(formula, space.known, [&](const Formula& atom) {
            if (atom.op == Op::action) {
                return Flags(space.known, is_taken(atom.action, label, space.graph.labels()) ? 1 : 0);
            }
            const auto [entry, added] = state_atoms.try_emplace(&atom);
            return added ? entry->second = states_of(atom, space) : entry->second;
        }));
    }
}

}  // namespace lockstep::logic::temporal
