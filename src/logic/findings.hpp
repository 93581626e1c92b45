#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/verdict.hpp"
#include "explore/search.hpp"
#include "logic/property.hpp"
#include "lts/graph.hpp"
#include "lts/replay.hpp"

namespace lockstep::logic {

struct Result {
    const Property* property = nullptr;

    /// Whether the property is true of the model. Nothing if that was not decided.
    std::optional<bool> holds;

    /// A counterexample or a witness, as a run of the semantics. If it is endless, its moves from `loop` on repeat for
    /// ever; there are none of those when it stays in a deadlock.
    std::optional<lts::Run> run;
    std::optional<std::size_t> loop;

    /// Set when no single path explains a failure: the part of the state space that does. `run` then leads to where
    /// the explanation branches.
    std::shared_ptr<const lts::Graph> branches;

    /// Why it was not decided, if the search is not to blame.
    std::string reason;

    /// It passes if it holds, or if it does not and is expected to fail.
    Verdict verdict() const;
};

struct Findings {
    std::vector<Result> results;
    explore::Extent extent;

    /// `fail` if any property fails, or else `inconclusive` if any is.
    Verdict verdict() const;
};

}  // namespace lockstep::logic
