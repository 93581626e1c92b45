#include <array>

#include "logic/mcf/grounder.hpp"
#include "symbolic/bdd/decide.hpp"
#include "symbolic/bdd/play.hpp"

namespace lockstep::symbolic::bdd {
namespace {

/// Each instance of a fixed point is solved for all states, so fewer are followed than in an explicit search.
constexpr std::array<logic::mcf::Effort, 4> efforts{{{64, 128}, {512, 512}, {4096, 512}, {65'536, 512}}};

Domain domain_of(Space& space) {
    const auto arcs = [&space](const Flags& labels, std::size_t from, std::size_t to) {
        return std::vector<Arc>{{from, {{to}}, &space.steps().moves(&labels), true, bddtrue, &labels}};
    };
    return {space.states(), {}, arcs, [&space](const Bdd& states, const Flags& labels) {
                return space.with_one_step(states, labels);
            }};
}

}  // namespace

Decision decide_mcf(const logic::mcf::Node& formula, Space& space, logic::Evidence evidence) {
    const logic::mcf::NormalForm form(formula);
    Encoding& encoding = space.encoding();
    const Bdd start = encoding.one_of(space.initial());
    Decision decision{.asks_progress = form.asks_progress};
    for (const logic::mcf::Effort effort : efforts) {
        Equations equations;
        Domain domain = domain_of(space);
        const auto atom = [&](const data::Expr& condition) {
            const Equations::Id id = equations.atom({});
            domain.atoms[id] = space.satisfying(space.relation().condition(condition), space.states());
            return id;
        };
        logic::mcf::Grounder grounder(form, space.relation().signature, atom, effort, equations);
        const Equations::Id root = grounder.root();
        for (const bool holds : {false, true}) {
            Valuation valuation(equations, domain, !holds,
                                encoding.budget());  // what is unknown is against the verdict
            const bool is_true = intersects(valuation.holding(root), start);
            if (is_true != holds && std::ranges::count(valuation.nodes_from(root), Equations::unknown) > 0) {
                continue;
            }
            decision.answer = {.holds = is_true};
            if (evidence == logic::Evidence::wanted && (!is_true || form.is_existential())) {
                const ForcedPlays plays(equations, domain, valuation, root, start, is_true, encoding);
                Trail trail = trail_of(plays.play, encoding);
                trail.is_branching = plays.branches;
                if (!is_true || !(plays.branches || trail.steps.empty())) {
                    decision.answer.trail = std::move(trail);
                }
            }
            return decision;
        }
        decision.answer.reason = grounder.reason();
        if (!grounder.ran_out()) {
            break;
        }
    }
    return decision;
}

}  // namespace lockstep::symbolic::bdd
