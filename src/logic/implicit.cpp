#include "logic/implicit.hpp"

#include "data/terms.hpp"
#include "logic/temporal/formula.hpp"

namespace lockstep::logic {
namespace {

data::Expr has_error(const lts::Signature& signature) {
    return signature.traits.error ? data::reference(signature.variables, *signature.traits.error) : data::truth(false);
}

}  // namespace

data::Expr at_rest(const lts::Signature& signature) {
    return data::either(data::reference(signature.variables, signature.traits.stable.value()), has_error(signature));
}

std::vector<Property> implicit_properties(const lts::Signature& signature) {
    std::vector<Property> all;
    if (signature.traits.error) {
        all.push_back({.name = "no runtime error",
                       .kind = Property::Kind::always,
                       .condition = data::negated(has_error(signature))});
    }
    if (signature.traits.stable) {
        using temporal::make;
        temporal::Formula is_at_rest = make(temporal::Op::state, {});
        is_at_rest.expr = at_rest(signature);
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
