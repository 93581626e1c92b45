#pragma once

#include <string>

#include "lsp/checking/checks.hpp"
#include "lsp/project.hpp"
#include "lsp/protocol/message.hpp"

namespace lockstep::lsp {

/// What the editor has said that it understands.
struct Abilities {
    explicit Abilities(const Json& capabilities = {});

    bool markdown;
    bool nested_outline;
    bool all_symbol_kinds;
    bool all_completion_kinds;
    bool related_information;
    bool action_literals;
    bool versioned_edits;
    bool prepare_rename;
    bool progress;
    bool watching;
};

Json server_capabilities(const Abilities& abilities);

/// The result of a request about an open document. Throws `ProtocolError`, `Refusal`, `Stopped`, or for a missing
/// parameter `Json::exception`.
Json answer(const std::string& method, const Json& params, Project& project, const Checks& checks,
            const Abilities& abilities);

std::string uri_in(const Json& params);
Range range_from(const Json& json);
Json diagnostic_json(const Mark& mark, const Project& project, const Abilities& abilities);

}  // namespace lockstep::lsp
