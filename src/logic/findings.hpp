#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/engine.hpp"
#include "base/verdict.hpp"
#include "explore/extent.hpp"
#include "logic/property.hpp"
#include "lts/graph.hpp"
#include "lts/replay.hpp"

namespace lockstep::logic {

/// What a slice leaves out of a model, in the user's words.
struct Dropped {
    std::vector<std::string> variables;
    std::vector<std::string> actions;  // those that it has no step for

    std::size_t bits = 0;  // of a state of the whole model
    std::size_t kept_bits = 0;
};

struct Result {
    const Property* property = nullptr;

    /// Whether the property is true of the model. Nothing if that was not decided.
    std::optional<bool> holds;

    /// A counterexample or a witness, as a run of the semantics. If it is endless, its moves from `loop` on repeat for
    /// ever; there are none of those when it stays in a deadlock.
    std::optional<lts::Run> run;
    std::optional<std::size_t> loop;

    /// Whether no single path explains a failure. `run` then leads to where the explanation branches.
    bool is_branching = false;

    /// The part of the state space that explains it then. Only an explicit search of the whole model has that.
    std::shared_ptr<const lts::Graph> branches;

    /// Why it was not decided, if the search is not to blame.
    std::string reason;

    /// Who answered: the engine, its way if it has several, and the slice that it was given, if any.
    Engine engine = Engine::explicit_;
    std::string method;
    std::shared_ptr<const Dropped> dropped;

    /// No run of up to this many steps decides it. Set by a bounded search that ended without a verdict.
    std::optional<std::size_t> depth;

    /// It passes if it holds, or if it does not and is expected to fail.
    Verdict verdict() const;
};

struct Findings {
    std::vector<Result> results;
    explore::Extent extent;

    void drop_implicit_passes();

    /// `fail` if any property fails, or else `inconclusive` if any is.
    Verdict verdict() const;
};

}  // namespace lockstep::logic
