#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

namespace lockstep::lsp {

using Json = nlohmann::json;

enum class ErrorCode : std::int32_t {
    parse_error = -32700,
    invalid_request = -32600,
    method_not_found = -32601,
    invalid_params = -32602,
    internal_error = -32603,
    not_initialized = -32002,
    request_cancelled = -32800,
    request_failed = -32803,
};

class ProtocolError : public std::runtime_error {
  public:
    ProtocolError(ErrorCode its_code, const std::string& message) : std::runtime_error(message), code(its_code) {}

    ErrorCode code;
};

/// The value at a path such as "/window/workDoneProgress", or null.
inline const Json& lookup(const Json& json, const char* path) {
    static const Json none;
    const Json::json_pointer pointer(path);
    return json.contains(pointer) ? json.at(pointer) : none;
}

}  // namespace lockstep::lsp
