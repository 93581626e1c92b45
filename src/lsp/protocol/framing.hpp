#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace lockstep::lsp {

struct Frame {
    std::string content;   // UTF-8, and not too deeply nested
    std::string problem;   // why there is none
    bool is_last = false;  // no later message can be found
};

/// Cuts a stream of bytes into messages.
class Framer {
  public:
    static constexpr std::size_t max_header_bytes = 8192;
    static constexpr std::size_t max_content_bytes = std::size_t{128} << 20;
    static constexpr std::size_t max_depth = 200;

    void add(std::string_view bytes);

    /// Nothing until more bytes have come.
    std::optional<Frame> next();

  private:
    std::optional<Frame> read_header();

    std::string bytes_;
    std::size_t taken_ = 0;
    std::optional<std::size_t> length_;  // of the content that is due
    std::size_t unwanted_ = 0;           // bytes of a refused content that are still to come
};

std::string framed(std::string_view content);

}  // namespace lockstep::lsp
