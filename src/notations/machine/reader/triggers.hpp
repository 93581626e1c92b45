#pragma once

#include <functional>
#include <vector>

#include "notations/machine/reader/expansion.hpp"

namespace lockstep::machine {

/// One way to read a trigger.
struct Match {
    Trigger trigger;
    std::vector<data::Expr> tests;  // on its data
    std::vector<data::Name> bound;  // the names that it brings in
};

/// Calls `visit` for each copy of a transition that its trigger asks for, with a scope that has the new names.
void expand_trigger(Expansion& expansion, const Frame& frame, const data::Scope& scope,
                    const syntax::Behaviour& transition,
                    const std::function<void(const Match&, const data::Scope&)>& visit);

}  // namespace lockstep::machine
