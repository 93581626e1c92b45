#include "logic/unknowns/decide.hpp"

#include "data/terms.hpp"
#include "logic/confirm.hpp"
#include "logic/unknowns/formulas.hpp"
#include "logic/unknowns/states.hpp"

namespace lockstep::logic {

Result decide_with_unknowns(const Property& property, const Space& space, const lts::System& semantics,
                            Budget& budget) {
    const Doubts doubts(property, space);
    if (property.is_temporal()) {
        return decide_formula(property, space, doubts, semantics, budget);
    }
    const bool is_wanted = property.kind == Property::Kind::reachable;
    const bool is_deadlock = property.kind == Property::Kind::no_deadlock;
    const Flags found =
        is_deadlock ? Flags() : space.satisfying(is_wanted ? property.condition : data::negated(property.condition));
    const Decision decision =
        decide_reaching(is_deadlock ? deadlocks(space, doubts) : Sought{found, found}, space, doubts);
    Result result{.property = &property, .reason = decision.reason};
    if (decision.holds) {
        result.holds = *decision.holds == is_wanted;
    }
    if (decision.path) {
        const explore::Goal goal{is_deadlock ? nullptr : &property.condition, is_wanted};
        result.run = confirm_path(*decision.path, decision.holds ? &goal : nullptr, space, semantics);
    }
    return result;
}

}  // namespace lockstep::logic
