#pragma once

#include <string>

#include "base/budget.hpp"
#include "lts/graph.hpp"

namespace lockstep::lts {

/// Throws `InputError` unless `path` ends in `.aut` or `.dot` and can be written.
void require_graph_path(const std::string& path);

/// Writes the graph in the format that the end of `path` names.
void write_graph(const Graph& graph, const std::string& path, Budget& budget);

}  // namespace lockstep::lts
