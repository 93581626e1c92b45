#include "base/input_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/file_overlay.hpp"
#include "base/reading_sum.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

InputError cannot_read(const std::string& path) {
    return InputError::in_file(path, fmt::format("cannot read the file: {}", std::strerror(errno)));
}

}  // namespace

InputFile::InputFile(std::string path)
    : path_(std::move(path)),
      stand_in_(FileOverlay::open(path_)),
      descriptor_(stand_in_ ? -1 : ::open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (descriptor_ < 0 && !stand_in_) {
        throw cannot_read(path_);
    }
}

InputFile::~InputFile() {
    if (descriptor_ > STDIN_FILENO) {
        ::close(descriptor_);
    }
}

bool InputFile::read_more(std::string& bytes) {
    if (descriptor_ < 0) {
        bytes += stand_in_ ? *stand_in_ : "";
        return std::exchange(stand_in_, nullptr) != nullptr;
    }
    constexpr int patience_ms = 20;
    pollfd wanted{.fd = descriptor_, .events = POLLIN};
    do {
        poll_current_budget();
    } while (::poll(&wanted, 1, patience_ms) <= 0);

    std::array<char, 1 << 16> piece;
    const ssize_t count = ::read(descriptor_, piece.data(), piece.size());
    if (count < 0) {
        throw cannot_read(path_);
    }
    bytes.append(piece.data(), count);
    ReadingSum::note({piece.data(), static_cast<std::size_t>(count)});
    return count > 0;
}

std::optional<std::string> LineReader::next() {
    while (!has_line()) {
        buffer_.erase(0, start_);
        start_ = 0;
        if (buffer_.size() > max_line_bytes) {
            throw InputError::in_file("standard input",
                                      fmt::format("a line is longer than {}", format_bytes(max_line_bytes)));
        }
        if (!file_.read_more(buffer_)) {
            if (buffer_.empty()) {
                return std::nullopt;
            }
            buffer_ += '\n';
        }
    }
    const std::size_t end = buffer_.find('\n', start_);
    const std::string_view line = std::string_view(buffer_).substr(start_, end - start_);
    start_ = end + 1;
    return std::string(trimmed(without_byte_order_mark(line)));
}

}  // namespace lockstep
