#include "logic/temporal/automaton.hpp"
#include "logic/temporal/decide.hpp"
#include "logic/temporal/fair_cycles.hpp"
#include "logic/temporal/product.hpp"

namespace lockstep::logic::temporal {
namespace {

/// The nearest fair cycle on which no eventuality is put off for ever, with the way to it.
std::optional<Path> accepting_lasso(const Claim& claim, const Automaton& automaton, const Product& product,
                                    const Space& space, Evidence evidence, Budget& budget) {
    std::vector<Obligation> obligations = obligations_of(claim.fairness, product, space);
    for (std::size_t bit = 0; bit < automaton.tableau().eventualities(); ++bit) {
        obligations.push_back({nullptr, [&, bit](lts::Edge edge) {
                                   return (automaton.put_off(product.nodes[edge.target].memory) >> bit & 1) == 0;
                               }});
    }
    const Flags accepting = automaton.accepting_components(budget);
    Flags allowed(product.nodes.size());
    for (lts::StateId node = 1; node < allowed.size(); ++node) {
        allowed[node] = accepting[product.nodes[node].memory];
    }
    const FairCycles cycles(product, obligations, allowed, budget);
    for (lts::StateId node = 1; node < allowed.size(); ++node) {
        if (cycles.passes_through(node)) {
            Path lasso;
            if (evidence == Evidence::wanted) {
                lasso.steps = product.way_to(node);
                lasso.loop = lasso.steps.size();
                std::ranges::copy(cycles.cycle_from(node), std::back_inserter(lasso.steps));
            }
            return lasso;
        }
    }
    return std::nullopt;
}

}  // namespace

Decision decide_ltl(const Claim& claim, const Space& space, Evidence evidence, Budget& budget) {
    Automaton automaton(claim.formula);
    std::vector<Condition> conditions;
    for (const Formula* condition : automaton.tableau().conditions()) {
        conditions.emplace_back(*condition, space);
    }
    const auto valuation = [&](lts::LabelId label, lts::StateId state) {
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < conditions.size(); ++i) {
            bits |= std::uint64_t{conditions[i].holds(label, state)} << i;
        }
        return bits;
    };
    // Staying in a deadlock takes no step, so a violation that follows from that is seen on arrival.
    const bool can_deadlock = space.can_deadlock();
    const auto read = [&](Automaton::State memory, lts::LabelId label, lts::StateId state) {
        const std::span<const Automaton::State> next = automaton.successors(memory, valuation(label, state));
        const bool is_doomed = can_deadlock && space.graph.edges(state).empty() &&
                               automaton.leads_to_violation(next, valuation(no_step(space), state));
        return is_doomed ? std::span(&Automaton::violated, 1) : next;
    };
    const bool looks_for_cycles = automaton.tableau().needs_cycles() || !claim.always_feasible;
    const auto matters = [&](Automaton::State memory) { return looks_for_cycles && automaton.may_recur(memory); };
    const Product product =
        build_product(space, budget, read, matters, claim.always_feasible ? Automaton::violated : UINT32_MAX);

    std::optional<Path> path;
    const auto* const violation = std::ranges::find(product.nodes, Automaton::violated, &Product::Node::memory);
    if (claim.always_feasible && violation != product.nodes.end()) {
        path = Path{product.way_to(violation - product.nodes.begin())};
    } else if (looks_for_cycles) {
        path = accepting_lasso(claim, automaton, product, space, evidence, budget);
    }
    Decision decision{.asks_progress = automaton.tableau().needs_cycles()};
    if (path) {
        decision.holds = false;
        Path& found = decision.path.emplace(product.project(*path, space));
        if (space.graph.edges(found.steps.empty() ? 0 : found.steps.back().target).empty()) {
            found.loop = found.steps.size();
        }
    } else if (!product.is_open) {
        decision.holds = true;
    }
    return decision;
}

}  // namespace lockstep::logic::temporal
