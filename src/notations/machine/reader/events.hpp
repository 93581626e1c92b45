#pragma once

#include <optional>
#include <string>
#include <vector>

#include "notations/machine/reader/expansion.hpp"

// Declares events, and finds them by name.

namespace lockstep::machine {

/// Adds the members of a family to the chart. With `sets`, they set the cells from that one on.
void declare_events(Expansion& expansion, Frame& frame, const data::Name& name, Event::Role role, Family family,
                    std::optional<std::size_t> sets = std::nullopt);

/// An internal event that the text cannot name.
EventId add_private_event(Expansion& expansion, std::string name, const Location& location);

const Family* find_family(const Frame& frame, const std::string& name);

/// The family that is named. Null after an error, also for too many indices or the wrong number of data.
const Family* family_of(Expansion& expansion, const Frame& frame, const syntax::EventUse& use);

/// The families that are matched: more than one only with `matching = prefix`.
std::vector<const Family*> families_of(Expansion& expansion, const Frame& frame, const syntax::EventUse& use);

/// The member with these indices.
EventId member_of(const Family& family, const data::Cells& indices);

/// The events that are matched, where an index is a constant, or is `_` or left out for all.
std::vector<EventId> events_of(Expansion& expansion, const Frame& frame, const data::Scope& scope,
                               const syntax::EventUse& use);

bool is_wildcard(const data::Expr& syntax);

}  // namespace lockstep::machine
