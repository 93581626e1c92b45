#pragma once

#include <string>

#include "base/budget.hpp"
#include "lts/graph.hpp"

namespace lockstep::lts {

/// Reads an Aldebaran file, as docs/aut.md defines it. Labels are numbered in the order in which they first occur,
/// and states as `to_graph` says; unreachable ones may stay.
///
/// Throws `InputError` for the first mistake, and `Stopped` at a limit of time or memory. Neither the graph nor the
/// mistake depends on the number of threads.
Graph read_aut(const std::string& path, Budget& budget);

}  // namespace lockstep::lts
