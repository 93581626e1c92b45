#pragma once

#include <cstddef>
#include <functional>

#include "base/diagnostic.hpp"
#include "explore/search.hpp"
#include "lts/system.hpp"

namespace lockstep::logic {

/// What the steps out of some reachable states have done. Only what a warning depends on is asked.
struct Usage {
    std::function<bool(std::size_t mark)> is_met;
    std::function<bool(lts::RuleId rule)> is_used;
    bool complete = true;  // whether those are all the reachable states
};

/// Warns of each rule that gives no step. For a machine, warns as its marks ask.
void warn_of_unused_rules(const lts::Signature& signature, const Usage& usage, Diagnostics& diagnostics);
void warn_of_unused_rules(const explore::Search& search, Diagnostics& diagnostics);

}  // namespace lockstep::logic
