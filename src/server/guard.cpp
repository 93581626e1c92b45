#include "server/guard.hpp"

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace lockstep::server {
namespace {

std::string random_token() {
    std::string bytes(16, '\0');
    if (::getentropy(bytes.data(), bytes.size()) != 0) {
        throw std::system_error(errno, std::generic_category(), "no random bytes for a token");
    }
    return absl::BytesToHexString(bytes);
}

/// Takes as long wherever they differ.
bool starts_with_secret(std::string_view text, std::string_view secret) {
    if (text.size() < secret.size()) {
        return false;
    }
    volatile int difference = 0;
    for (std::size_t i = 0; i < secret.size(); ++i) {
        difference = difference | (text[i] ^ secret[i]);
    }
    return difference == 0;
}

}  // namespace

Guard::Guard(std::uint16_t port)
    : port_(port == 80 ? "" : fmt::format(":{}", port)), root_(fmt::format("/{}/", random_token())) {}

std::string Guard::address() const { return fmt::format("http://{}{}{}", loopback, port_, root_); }

std::optional<http::Refusal> Guard::refusal_of(const http::Head& request) const {
    using http::Refusal;
    const auto& headers = request.headers;
    const auto first = [&](const std::string& name) {
        return headers.contains(name) ? headers.lower_bound(name)->second : std::string();
    };
    // Another site can make its own name resolve to this machine, but its requests then carry that name.
    const std::string host = first("host");
    if (headers.count("host") != 1 || (host != loopback + port_ && host != "localhost" + port_)) {
        return Refusal{403, "This server answers only to 127.0.0.1 and localhost, with its own port."};
    }
    if (headers.contains("origin") && first("origin") != "http://" + host) {
        return Refusal{403, "This server answers only its own page."};
    }
    if (!starts_with_secret(request.path, root_)) {
        return Refusal{403, "Open the whole address that 'lockstep view' printed. It is new on each start."};
    }
    if (request.method != "GET" && request.method != "POST") {
        return Refusal{405, "This server knows only GET and POST."};
    }
    // The library limits only bodies whose length is given, and only before it has unpacked them.
    if (headers.contains("transfer-encoding") || headers.contains("content-encoding") || headers.contains("range") ||
        (request.method == "POST" && !headers.contains("content-length"))) {
        return Refusal{400, "A request gives its length, and has no encoding and no range."};
    }
    if (request.method == "POST" && !first("content-type").starts_with("application/json")) {
        return Refusal{415, "A question has the type application/json."};
    }
    return std::nullopt;
}

}  // namespace lockstep::server
