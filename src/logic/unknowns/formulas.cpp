#include "logic/unknowns/formulas.hpp"

#include <algorithm>
#include <utility>

#include "logic/confirm.hpp"
#include "logic/decide.hpp"
#include "logic/mcf/normal_form.hpp"
#include "logic/temporal/formula.hpp"

namespace lockstep::logic {
namespace {

using lts::StateId;
using temporal::Op;
using temporal::Quantifier;

void add_quantifiers(const temporal::Formula& formula, bool is_positive, Reach& reach) {
    if (formula.quantifier != Quantifier::none) {
        ((formula.quantifier == Quantifier::all) == is_positive ? reach.speaks_of_all : reach.speaks_of_some) = true;
    }
    for (const temporal::Formula& operand : formula.operands) {
        const bool turns =
            formula.op == Op::negation || (formula.op == Op::implication && &operand == &formula.operands.front());
        Reach inner;
        add_quantifiers(operand, is_positive != turns, inner);
        const bool both_ways = formula.op == Op::equivalence && (inner.speaks_of_all || inner.speaks_of_some);
        reach.speaks_of_all = reach.speaks_of_all || inner.speaks_of_all || both_ways;
        reach.speaks_of_some = reach.speaks_of_some || inner.speaks_of_some || both_ways;
    }
}

/// The states that are reached without a guess, as the known ones of a graph of their own.
struct SurePart {
    lts::Graph graph;
    std::vector<StateId> originals;
    bool is_all = false;
};

SurePart sure_part(const Space& space, const Doubts& doubts) {
    const auto is_solid = [&](StateId state) {
        if (state >= space.known || doubts.guessed[state] != 0 || doubts.is_blind(state)) {
            return false;
        }
        // A guess shows in the target of its step, unless that is the error state.
        return std::ranges::all_of(space.graph.edges(state), [&](lts::Edge edge) {
            return doubts.is_sure(state, edge) || doubts.guessed[edge.target] != 0;
        });
    };
    constexpr StateId unseen = UINT32_MAX;
    std::vector<StateId> numbers(space.graph.states(), unseen);
    std::vector<StateId> solid;
    std::vector<StateId> beyond;
    const auto meet = [&](StateId state) {
        if (std::exchange(numbers[state], 0) == unseen) {
            (is_solid(state) ? solid : beyond).push_back(state);
        }
    };
    meet(0);
    for (std::size_t i = 0; i < solid.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
        checkpoint();
        std::ranges::for_each(space.graph.edges(solid[i]), meet, &lts::Edge::target);
    }
    SurePart part{lts::Graph(space.graph.labels(), solid.size() + beyond.size()), solid, beyond.empty()};
    part.originals.insert(part.originals.end(), beyond.begin(), beyond.end());
    for (StateId number = 0; number < part.originals.size(); ++number) {
        numbers[part.originals[number]] = number;
    }
    for (const StateId state : solid) {
        checkpoint();
        const std::span<lts::Edge> edges = part.graph.expand_next(space.graph.edges(state).size());
        std::ranges::transform(space.graph.edges(state), edges.begin(),
                               [&](lts::Edge edge) { return lts::Edge{edge.label, numbers[edge.target]}; });
        std::ranges::sort(edges);
    }
    return part;
}

Result decide_as_it_stands(const Property& property, const Space& space, const Doubts& doubts,
                           const lts::System& semantics, Budget& budget) {
    if (const SurePart part = sure_part(space, doubts); part.graph.expanded() > 0) {
        const Space sure{space.system, part.graph, part.graph.expanded(),
                         [&](StateId state) { return space.state(part.originals[state]); }, space.final};
        if (const Decision decision = decide(property, sure, Evidence::wanted, budget); decision.holds || part.is_all) {
            return confirm_decision(property, decision, sure, semantics, budget);
        }
    }
    if (!space.final) {
        return {};
    }
    if (const std::optional<Path> path = shortest_path(space, [&](StateId state) { return doubts.is_blind(state); })) {
        return {.run = confirm_path(*path, nullptr, space, semantics),
                .reason = doubts.blindness(path->steps.empty() ? 0 : path->steps.back().target)};
    }
    Result result =
        confirm_decision(property, decide(property, space, Evidence::wanted, budget), space, semantics, budget);
    const Reach reach = reach_of(property);
    if (result.holds && (*result.holds ? reach.speaks_of_some : reach.speaks_of_all)) {
        result.holds.reset();
        result.is_branching = false;
        result.branches = nullptr;
        result.reason = depends_on_unknowns;
    }
    return result;
}

}  // namespace

Reach reach_of(const Property& property) {
    Reach reach{.speaks_of_all = property.kind == Property::Kind::ltl};
    if (property.temporal) {
        add_quantifiers(property.temporal->formula, true, reach);
        return reach;
    }
    const mcf::NormalForm form(property.mcf->formula);
    for (const mcf::NormalForm::Part& part : form.parts) {
        if (part.kind == mcf::NormalForm::Kind::modality) {
            (part.universal ? reach.speaks_of_all : reach.speaks_of_some) = true;
        }
    }
    return reach;
}

Property postponed(Property property) {
    const Reach reach = reach_of(property);
    const bool asks_some = reach.speaks_of_some && !reach.speaks_of_all;
    if (property.temporal) {
        property.temporal = std::make_shared<temporal::Claim>(*property.temporal);
        temporal::Formula& formula = property.temporal->formula;
        formula = make(Op::next, formula.location, {formula},
                       property.kind == Property::Kind::ltl ? Quantifier::none
                       : asks_some                          ? Quantifier::some
                                                            : Quantifier::all);
    } else {
        property.mcf = std::make_shared<mcf::Claim>(*property.mcf);
        mcf::Node& formula = property.mcf->formula;
        formula = {.kind = asks_some ? mcf::Kind::diamond : mcf::Kind::box,
                   .location = formula.location,
                   .operands = {{.location = formula.location}, formula},
                   .reads_state = formula.reads_state};
    }
    return property;
}

Result decide_formula(const Property& property, const Space& space, const Doubts& doubts, const lts::System& semantics,
                      Budget& budget) {
    Result result =
        decide_as_it_stands(doubts.has_false_start ? postponed(property) : property, space, doubts, semantics, budget);
    result.property = &property;
    return result;
}

}  // namespace lockstep::logic
