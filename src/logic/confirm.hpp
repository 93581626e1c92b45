#pragma once

#include "base/budget.hpp"
#include "explore/search.hpp"
#include "logic/findings.hpp"
#include "logic/space.hpp"

namespace lockstep::logic {

// Evidence is found on the fast system and confirmed on the semantics. If that fails, these throw `logic_error`.

/// The run of the semantics that follows the trace and ends in the goal.
lts::Run confirm_trace(const lts::Trace& trace, std::span<const lts::State> states, const explore::Goal& goal,
                       const lts::System& system, const lts::System& semantics);

/// The same for a finite path in a space. Without a goal it may end anywhere.
lts::Run confirm_path(const Path& path, const explore::Goal* goal, const Space& space, const lts::System& semantics);

/// Whether a run of the semantics alone gives this verdict on a temporal property.
bool decides(const Property& property, bool holds, const lts::Run& run, std::optional<std::size_t> loop,
             const lts::System& semantics, Budget& budget);

/// The result of a decision. Its path is replayed on the semantics, and unless the evidence branches, the property is
/// decided again from that run alone.
Result confirm_decision(const Property& property, const Decision& decision, const Space& space,
                        const lts::System& semantics, Budget& budget);

}  // namespace lockstep::logic
