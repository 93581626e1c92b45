#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/engine.hpp"
#include "explore/venue.hpp"
#include "kernel/model.hpp"
#include "logic/findings.hpp"
#include "lts/relabelling.hpp"
#include "lts/system.hpp"

namespace lockstep::engines {

/// A model in the forms that the engines take. The two systems are relabelled already, and the kernel is not.
struct Subject {
    std::shared_ptr<const lts::System> system;
    std::shared_ptr<const lts::System> semantics;
    std::shared_ptr<const kernel::Model> kernel;  // may be null if only the explicit engine is to run
    lts::Relabelling relabelling;
};

struct Request {
    /// With none, the explicit engine starts and the others join in.
    std::optional<Engine> engine;

    /// The most steps that a bounded search looks ahead.
    std::optional<std::uint64_t> depth;
    bool slices = true;

    /// With one, only the explicit engine runs, on the whole model.
    explore::Venue venue;

    /// Up to this many states, an explicit search of the whole model works alone; see `head_start_for`.
    std::uint64_t head_start = std::uint64_t{1} << 17;

    /// How long after the BDD engine the SMT engine joins in. It is the least likely to be first, and slows the others.
    std::chrono::milliseconds smt_delay{300};

    /// Fewer states, where each takes long since it is wide or can have many steps.
    std::uint64_t head_start_for(const lts::Signature& signature) const {
        return head_start / std::max<std::uint64_t>({1, signature.bits / 256, signature.labels.size() / 256});
    }
};

/// Decides the properties. Whoever finds a run, it is replayed on the semantics; if that fails, this throws.
logic::Findings check(const Subject& subject, std::span<const logic::Property> properties, const Request& request,
                      Budget& budget, Diagnostics& diagnostics);

struct Census {
    explore::Extent extent;
    Engine engine = Engine::explicit_;
};

/// Counts the states and transitions, which the SMT engine cannot.
Census count(const Subject& subject, const Request& request, Budget& budget, Diagnostics& diagnostics);

/// Whether an engine that is no longer needed has yet to stop. Static objects must not be destroyed until it has.
bool has_stragglers();

}  // namespace lockstep::engines
