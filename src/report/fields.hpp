#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "explore/search.hpp"
#include "logic/check.hpp"
#include "lts/replay.hpp"
#include "report/json.hpp"

namespace lockstep::report {

// Results as the members of JSON objects. docs/commands.md lists them, and scripts depend on their names.

std::vector<Json> to_json(std::span<const Diagnostic> diagnostics);
Json to_json(const explore::Extent& extent);

/// `trace`, `steps` and the last `state`.
Json to_json(const lts::Run& run, const lts::System& system);

Json to_json(const logic::Findings& findings, const lts::System& semantics,
             std::span<const std::string> replay_commands);

}  // namespace lockstep::report
