#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/verdict.hpp"
#include "explore/search.hpp"
#include "logic/property.hpp"
#include "lts/replay.hpp"
#include "lts/system.hpp"

namespace lockstep::logic {

struct Result {
    const Property* property = nullptr;
    Verdict verdict = Verdict::inconclusive;

    /// A counterexample, or the witness of a `reachable` property, as a run of the semantics.
    std::optional<lts::Run> run;
};

struct Findings {
    std::vector<Result> results;
    explore::Extent extent;

    /// `fail` if any property fails, or else `inconclusive` if any is.
    Verdict verdict() const;
};

/// Decides all properties in one search of `system`, which ends as soon as they are decided. Each trace is replayed
/// on `semantics`, which must be the same behaviour; if it does not show there what it should, this throws.
Findings check(const lts::System& system, const lts::System& semantics, std::span<const Property> properties,
               Budget& budget, Diagnostics& diagnostics);

}  // namespace lockstep::logic
