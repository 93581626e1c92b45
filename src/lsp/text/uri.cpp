#include "lsp/text/uri.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <absl/strings/match.h>
#include <fmt/core.h>

#include "base/file_overlay.hpp"

namespace lockstep::lsp {

std::string path_of_uri(std::string_view uri) {
    const std::string address(uri.substr(0, uri.find_first_of("?#")));
    std::string decoded;
    for (std::size_t at = 0; at < address.size(); ++at) {
        if (address[at] == '%' && at + 2 < address.size() && absl::ascii_isxdigit(address[at + 1]) &&
            absl::ascii_isxdigit(address[at + 2])) {
            decoded += absl::HexStringToBytes(address.substr(at + 1, 2));
            at += 2;
        } else {
            decoded += address[at];
        }
    }
    for (const std::string start : {"file://localhost/", "file:///", "file:/"}) {
        if (absl::StartsWithIgnoreCase(decoded, start) && decoded[start.size()] != '/') {
            return plain_path(decoded.substr(start.size() - 1));
        }
    }
    return plain_path("/" + decoded);
}

std::string uri_of_path(std::string_view path) {
    std::string uri = "file://";
    for (const char c : path) {
        if (absl::ascii_isalnum(c) || absl::StrContains("/-._~", c)) {
            uri += c;
        } else {
            uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
        }
    }
    return uri;
}

}  // namespace lockstep::lsp
