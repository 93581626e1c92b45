#include "logic/implicit.hpp"

#include "data/terms.hpp"
#include "logic/temporal/formula.hpp"

namespace lockstep::logic {

std::vector<Property> implicit_properties(const lts::Signature& signature) {
    const auto variable = [&](std::optional<std::size_t> number) {
        return number ? data::reference(signature.variables, *number) : data::truth(false);
    };
    const data::Expr has_error = variable(signature.traits.error);
    std::vector<Property> all;
    if (signature.traits.error) {
        all.push_back(
            {.name = "no runtime error", .kind = Property::Kind::always, .condition = data::negated(has_error)});
    }
    if (signature.traits.stable) {
        using temporal::make;
        temporal::Formula is_at_rest = make(temporal::Op::state, {});
        is_at_rest.expr = data::either(variable(signature.traits.stable), has_error);
        all.push_back({.name = "every macro-step ends",
                       .kind = Property::Kind::ltl,
                       .temporal = std::make_shared<temporal::Claim>()});
        all.back().temporal->formula =
            make(temporal::Op::globally, {}, {make(temporal::Op::eventually, {}, {is_at_rest})});
    }
    for (Property& property : all) {
        property.text = property.name;
        property.is_implicit = true;
    }
    return all;
}

}  // namespace lockstep::logic
