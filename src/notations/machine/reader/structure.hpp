#pragma once

#include <span>
#include <string>

#include "notations/machine/reader/expansion.hpp"

namespace lockstep::machine {

/// The first pass: makes the tree of states with all copies and instances, declares every name, and links the chart.
/// `constants` are the `NAME=VALUE` of the command line. Throws `InputError`.
void expand_structure(Expansion& expansion, const syntax::Body& top, std::span<const std::string> constants);

}  // namespace lockstep::machine
