#include "logic/decide.hpp"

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

}  // namespace lockstep::logic
