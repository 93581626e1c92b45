#pragma once

#include <string>

#include "lts/mealy_machine.hpp"

namespace lockstep::lts {

/// Reads a Graphviz file, as docs/learn.md defines it. Throws `InputError` unless it is a Mealy machine.
/// Graphviz's parser has global state, so only one thread may call this at a time.
MealyMachine read_mealy(const std::string& path);

void write_mealy(const MealyMachine& machine, const std::string& path);

}  // namespace lockstep::lts
