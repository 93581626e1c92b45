#pragma once

#include <string>

#include "lts/mealy_machine.hpp"

namespace lockstep::lts {

/// Reads a Graphviz file, as docs/learn.md defines it. Throws `InputError` unless it is a Mealy machine.
/// Threads take turns.
MealyMachine read_mealy(const std::string& path);

void write_mealy(const MealyMachine& machine, const std::string& path);

}  // namespace lockstep::lts
