#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "server/http.hpp"

namespace lockstep::server {

constexpr const char* loopback = "127.0.0.1";

/// Decides from its first line and headers whether a request may be read any further.
class Guard {
  public:
    /// Draws a token from the system's random source.
    explicit Guard(std::uint16_t port);

    /// `/TOKEN/`, with which the path of every request must start.
    const std::string& root() const { return root_; }
    std::string address() const;

    std::optional<http::Refusal> refusal_of(const http::Head& request) const;

  private:
    std::string port_;  // as it ends a `Host`
    std::string root_;
};

}  // namespace lockstep::server
