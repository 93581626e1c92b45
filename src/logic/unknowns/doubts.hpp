#pragma once

#include <string>

#include "logic/property.hpp"
#include "logic/space.hpp"

namespace lockstep::logic {

std::optional<std::size_t> flag_named(std::string_view name, const lts::Signature& signature);

/// The words of a property that name a variable whose value can be unknown, each with the flag that tells when.
using UnknownFlags = std::vector<std::pair<std::string, std::size_t>>;
UnknownFlags unknown_flags_of(const Property& property, const lts::Signature& signature);

/// What may be relied on in the known part of a system with unknowns, for one property.
///
/// Each way in which the unknowns can turn out keeps some of the steps: all that guess nothing, and at least one
/// for each state and label. That holds up to the first state that is lost.
class Doubts {
  public:
    Doubts(const Property& property, const Space& space);

    /// Whether the step is there, and leads where it seems to, whatever the unknowns are.
    bool is_sure(lts::StateId source, lts::Edge edge) const;

    /// Whether the property cannot be read in a state.
    bool is_blind(lts::StateId state) const { return lost[state] != 0 || vague[state] != 0; }

    /// Why no verdict can rest on the over-approximation, if a state is blind.
    std::string blindness(lts::StateId state) const;

    // For each state, also of those that are not expanded yet
    Flags guessed;
    Flags lost;
    Flags vague;  // the property names a variable whose value is not known
    Flags failed;

    bool has_false_start = false;  // state 0 only stands before the initial states

  private:
    const Space& space_;
    UnknownFlags unknown_flags_;
};

/// Why a verdict is missing where the over-approximation has evidence.
inline const std::string depends_on_unknowns = "it depends on what was abstracted";

/// The steps of a shortest path from state 0 to a wanted state, over the steps that are allowed.
std::optional<Path> shortest_path(const Space& space, const std::function<bool(lts::StateId)>& is_wanted,
                                  const std::function<bool(lts::StateId, lts::Edge)>& is_allowed = nullptr);

}  // namespace lockstep::logic
