#include "lsp/protocol/framing.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <charconv>
#include <utility>
#include <vector>

#include "base/text.hpp"

namespace lockstep::lsp {
namespace {

/// Whether there is an escape here for one of the 1024 code units from `first` on.
bool is_surrogate_at(std::string_view json, std::size_t at, unsigned first) {
    unsigned unit = 0;
    if (at + 6 <= json.size() && json.substr(at, 2) == "\\u") {
        std::from_chars(&json[at + 2], json.data() + at + 6, unit, 16);
    }
    return unit - first < 0x400;
}

/// A buffer may hold bytes that are not UTF-8, or half a surrogate pair. Refusing the message would lose an edit, so
/// they become U+FFFD.
Frame made_readable(std::string json) {
    if (!utf8::is_valid(json)) {
        json = utf8::replace_invalid(json);
    }
    bool in_string = false;
    std::ptrdiff_t depth = 0;
    for (std::size_t at = 0; at < json.size(); ++at) {
        const char c = json[at];
        if (c == '\\') {
            if (is_surrogate_at(json, at, 0xD800) && is_surrogate_at(json, at + 6, 0xDC00)) {
                at += 6;
            } else if (is_surrogate_at(json, at, 0xD800) || is_surrogate_at(json, at, 0xDC00)) {
                json.replace(at + 2, 4, "FFFD");
            }
            ++at;
        } else if (c == '"') {
            in_string = !in_string;
        } else if (!in_string) {
            depth += static_cast<int>(c == '[' || c == '{') - static_cast<int>(c == ']' || c == '}');
            if (std::cmp_greater(depth, Framer::max_depth)) {
                return {.problem = fmt::format("a message is nested more than {} levels deep", Framer::max_depth)};
            }
        }
    }
    return {std::move(json)};
}

}  // namespace

void Framer::add(std::string_view bytes) { bytes_.erase(0, std::exchange(taken_, 0)).append(bytes); }

std::optional<Frame> Framer::next() {
    const std::size_t dropped = std::min(unwanted_, bytes_.size() - taken_);
    taken_ += dropped;
    unwanted_ -= dropped;
    if (std::optional<Frame> refusal = length_ ? std::nullopt : read_header()) {
        return refusal;
    }
    if (!length_ || bytes_.size() - taken_ < *length_) {
        return std::nullopt;
    }
    std::string content = bytes_.substr(taken_, *length_);
    taken_ += content.size();
    length_.reset();
    return made_readable(std::move(content));
}

std::optional<Frame> Framer::read_header() {
    const std::string_view start = std::string_view(bytes_).substr(taken_, max_header_bytes);
    const std::size_t size = start.find("\r\n\r\n");
    if (size == std::string_view::npos) {
        if (start.size() < max_header_bytes) {
            return std::nullopt;
        }
        return Frame{.problem = "a header is longer than " + format_bytes(max_header_bytes), .is_last = true};
    }
    taken_ += size + 4;
    std::optional<std::size_t> length;
    std::string problem;
    const std::vector<std::string> fields = absl::StrSplit(std::string(start.substr(0, size)), "\r\n");
    for (const std::string& field : fields) {
        const std::string line = absl::AsciiStrToLower(field);
        const std::string value = line.substr(line.find(':') + 1);
        if (std::size_t number = 0; line.starts_with("content-length:") && absl::SimpleAtoi(value, &number)) {
            length = number;
        } else if (line.starts_with("content-type:") && absl::StrContains(value, "charset") &&
                   !absl::StrContains(value, "utf-8") && !absl::StrContains(value, "utf8")) {
            problem = "a message is in another encoding than UTF-8";
        }
    }
    if (!length) {
        return Frame{.problem = "a header has no valid Content-Length", .is_last = true};
    }
    if (*length > max_content_bytes) {
        problem = "a message is larger than " + format_bytes(max_content_bytes);
    }
    if (problem.empty()) {
        length_ = length;
        return std::nullopt;
    }
    unwanted_ = *length;
    return Frame{.problem = problem};
}

std::string framed(std::string_view content) {
    return fmt::format("Content-Length: {}\r\n\r\n{}", content.size(), content);
}

}  // namespace lockstep::lsp
