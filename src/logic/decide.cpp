#include "logic/decide.hpp"

#include "explore/search.hpp"
#include "logic/mcf/decide.hpp"
#include "logic/temporal/decide.hpp"

namespace lockstep::logic {

Decision decide(const Property& property, const Space& space, Evidence evidence, Budget& budget) {
    if (property.kind == Property::Kind::mcf) {
        return mcf::decide(property.mcf->formula, space, evidence, budget);
    }
    return (property.kind == Property::Kind::ltl ? temporal::decide_ltl : temporal::decide_ctl)(
        *property.temporal, space, evidence, budget);
}

std::optional<bool> holds(const Property& property, const lts::System& system, Budget& budget) {
    explore::Search search(system, budget, {}, explore::Keep::graph);
    for (std::uint64_t size = 256;; size = std::uint64_t{8} * search.graph().expanded()) {
        while (!search.complete() && search.graph().expanded() < size) {
            search.advance();
        }
        const Space space{system, search.graph(), search.graph().expanded(),
                          [&](lts::StateId state) { return search.state(state); }, search.complete()};
        if (const std::optional<bool> verdict = decide(property, space, Evidence::none, budget).holds;
            verdict || space.final) {
            return verdict;
        }
    }
}

}  // namespace lockstep::logic
