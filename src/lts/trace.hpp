#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "lts/alphabet.hpp"

namespace lockstep::lts {

/// Labels from the initial state on. They are text, so a trace means the same in any system.
using Trace = std::vector<std::string>;

/// Where a trace file's labels are: one a line. Blank lines and lines that start with `#` do not count.
std::vector<Location> labels_in(const std::shared_ptr<const Source>& file);

/// The label that a user means: the one with this text, or else the one with the text between its double quotes, or
/// else the one that differs only by the mark of its direction. Throws `InputError` if an input and an output do.
std::optional<LabelId> find_label(const Location& place, const Alphabet& alphabet);

/// The labels at these places, as `find_label` reads them. Throws `InputError` for those that the alphabet lacks.
std::vector<LabelId> resolve_labels(std::span<const Location> places, const Alphabet& alphabet);

/// The text of a trace file. A label that would read as a comment is put in double quotes. The line `# loop` comes
/// before label number `loop`, from which on the labels repeat for ever.
std::string spell_trace(const Trace& trace, std::optional<std::size_t> loop = {});

/// How many labels stand before the line `# loop`, if a trace file has one.
std::optional<std::size_t> loop_in(const std::shared_ptr<const Source>& file);

/// A label as it is typed after `--steps` or in the simulator: in double quotes if it would read as a comment, an
/// option, a list or the number of a choice.
std::string spell_step(std::string_view label);

/// Throws `InputError` if one label is what `spell_step` makes of another, so that no trace could tell them apart.
void require_distinct_in_traces(const Alphabet& alphabet, const std::string& file);

}  // namespace lockstep::lts
