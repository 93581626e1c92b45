#pragma once

#include "notations/scxml/content.hpp"

namespace lockstep::scxml {

/// Whether the condition or the content of a transition may read `_event.name`.
bool reads_event_name(const Element& transition);

/// Gives a chart the transitions of its document, in one round of `Content`.
void add_transitions(machine::Chart& chart, const Outline& outline, const Events& events, Content& content,
                     Diagnostics& diagnostics);

}  // namespace lockstep::scxml
