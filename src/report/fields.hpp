#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "explore/extent.hpp"
#include "lts/replay.hpp"
#include "report/json.hpp"

namespace lockstep::report {

// Results as the members of JSON objects. docs/commands.md lists them, and scripts depend on their names.

std::vector<Json> to_json(std::span<const Diagnostic> diagnostics);
Json to_json(const explore::Extent& extent);

/// `trace`, `loop`, `steps` and the last `state`. The steps from number `loop` on are not part of `trace`.
Json to_json(const lts::Run& run, const lts::System& system, std::optional<std::size_t> loop = {});

/// The `reason` of an answer that is inconclusive because one of its parts is.
std::string undecided(std::string_view name, std::string_view why);

}  // namespace lockstep::report
