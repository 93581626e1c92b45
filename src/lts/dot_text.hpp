#pragma once

#include <absl/strings/str_replace.h>

#include <string>

namespace lockstep::lts {

/// What to write between quotes so that Graphviz shows this text.
inline std::string dot_text(const std::string& text) {
    return absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"\"", "\\\""}, {"&", "&amp;"}});
}

}  // namespace lockstep::lts
