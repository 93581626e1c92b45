#pragma once

#include <vector>

#include "base/source.hpp"
#include "data/expr.hpp"
#include "logic/property.hpp"

namespace lockstep::logic {

/// The left sides of the implications that an invariant asserts, outer ones first.
std::vector<const data::Expr*> premises_of(const data::Expr& invariant);

/// A temporal property with `false` in place of what follows from one of its premises. If this holds too, the premise
/// never holds where it matters.
struct Strengthening {
    Location premise;
    Location consequence;
    Property property;
};

/// For the first few dozen premises, outer ones first.
std::vector<Strengthening> strengthenings_of(const Property& property);

}  // namespace lockstep::logic
