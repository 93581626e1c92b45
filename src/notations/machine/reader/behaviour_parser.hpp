#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "data/parser.hpp"
#include "notations/machine/reader/syntax.hpp"

// The grammar of transitions and actions.

namespace lockstep::machine {

/// Parses one item with `item`. After an error it skips to a `}` that closes nothing skipped, or to where `resumes`.
void parse_item(data::Parser& in, const std::function<void()>& item, const std::function<bool()>& resumes);

/// The same for each item between braces.
void parse_block(data::Parser& in, const std::function<void()>& item, const std::function<bool()>& resumes);

/// `door.open`
data::Name parse_event_name(data::Parser& in);

/// `a, b[0]`
std::vector<syntax::EventUse> parse_event_list(data::Parser& in);

/// `goto A, B`
std::vector<data::Expr> parse_targets(data::Parser& in);

bool at_behaviour(data::Parser& in);
syntax::Behaviour parse_behaviour(data::Parser& in);

}  // namespace lockstep::machine
