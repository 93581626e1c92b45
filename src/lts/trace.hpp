#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "lts/alphabet.hpp"

namespace lockstep::lts {

/// Labels from the initial state on. They are text, so a trace means the same in any system.
using Trace = std::vector<std::string>;

/// Where a trace file's labels are: one a line. Blank lines and lines that start with `#` do not count.
std::vector<Location> labels_in(const std::shared_ptr<const Source>& file);

/// The labels at these places. Throws `InputError` for those that the alphabet does not have.
std::vector<LabelId> resolve_labels(std::span<const Location> places, const Alphabet& alphabet);

/// The text of a trace file.
std::string spell_trace(const Trace& trace);

}  // namespace lockstep::lts
