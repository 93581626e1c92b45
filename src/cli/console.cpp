#include "cli/console.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "cli/write_size.hpp"
#include "report/text.hpp"

namespace lockstep::cli {
namespace {

std::string_view environment(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool is_screen(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

report::Style style_for(int descriptor) { return {is_screen(descriptor) && environment("NO_COLOR").empty()}; }

void put(std::FILE* stream, std::string_view text) { std::fwrite(text.data(), 1, text.size(), stream); }

InputError cannot_write() {
    return InputError::in_file("standard output", std::string("cannot write: ") + std::strerror(errno));
}

}  // namespace

Console::Console()
    : output_style_(style_for(STDOUT_FILENO)),
      error_style_(style_for(STDERR_FILENO)),
      shows_progress_(is_screen(STDERR_FILENO)) {}

void Console::print(std::string_view text) {
    clear_progress();
    put(stdout, text);
}

void Console::flush() {
    clear_progress();
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        throw cannot_write();
    }
}

void Console::send(std::string_view text) {
    if (!offer(text)) {
        throw cannot_write();
    }
}

bool Console::offer(std::string_view text) {
    constexpr int patience_ms = 20;
    pollfd wanted{.fd = STDOUT_FILENO, .events = POLLOUT};
    static const std::size_t most = output_write_size();
    while (!text.empty()) {
        poll_current_budget();
        if (::poll(&wanted, 1, patience_ms) > 0) {
            const ssize_t written = ::write(STDOUT_FILENO, text.data(), std::min(text.size(), most));
            if (written < 0 && errno == EPIPE) {
                return false;
            }
            if (written < 0 && errno != EINTR) {
                throw cannot_write();
            }
            text.remove_prefix(std::max<ssize_t>(written, 0));
        }
    }
    return true;
}

void Console::note(std::string_view text) {
    clear_progress();
    std::fflush(stdout);
    put(stderr, text);
}

void Console::note(std::span<const Diagnostic> diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        note(report::describe(diagnostic, error_style_));
    }
}

void Console::progress(const std::string& text) {
    constexpr std::size_t narrowest_screen = 79;
    const std::lock_guard lock(mutex_);
    put(stderr, "\r\x1b[K" + error_style_.faint(first_characters(text, narrowest_screen)));
    progress_shown_ = true;
}

void Console::clear_progress() {
    if (std::exchange(progress_shown_, false)) {
        put(stderr, "\r\x1b[K");
    }
}

}  // namespace lockstep::cli
