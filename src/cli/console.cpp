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
#include "base/launch.hpp"
#include "base/text.hpp"
#include "cli/write_size.hpp"
#include "report/text.hpp"

namespace lockstep::cli {
namespace {

std::string_view environment(const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// `mpirun` gives each rank a terminal, wherever its own output goes.
bool is_screen(int descriptor) {
    return !launch().by_mpirun && isatty(descriptor) != 0 && environment("TERM") != "dumb";
}

report::Style style_for(int descriptor) { return {is_screen(descriptor) && environment("NO_COLOR").empty()}; }

void put(std::FILE* stream, std::string_view text) { std::fwrite(text.data(), 1, text.size(), stream); }

InputError cannot_write() {
    return InputError::in_file("standard output", std::string("cannot write: ") + std::strerror(errno));
}

}  // namespace

Console::Console()
    : output_style_(style_for(STDOUT_FILENO)),
      error_style_(style_for(STDERR_FILENO)),
      shows_progress_(is_screen(STDERR_FILENO) || launch().by_mpirun),
      is_mute_(launch().rank != 0) {}

void Console::print(std::string_view text) {
    clear_progress();
    put(stdout, is_mute_ ? "" : text);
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
    put(stderr, is_mute_ ? "" : text);
}

void Console::note(std::span<const Diagnostic> diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
        note(report::describe(diagnostic, error_style_));
    }
}

void Console::progress(const std::string& text) {
    constexpr std::size_t narrowest_screen = 79;
    constexpr auto line_interval = std::chrono::seconds(10);
    const std::lock_guard lock(mutex_);
    if (launch().by_mpirun) {
        if (const auto now = std::chrono::steady_clock::now(); !is_mute_ && now - last_line_ >= line_interval) {
            last_line_ = now;
            put(stderr, text + "\n");
        }
        return;
    }
    put(stderr, "\r\x1b[K" + error_style_.faint(first_characters(text, narrowest_screen)));
    progress_shown_ = true;
}

void Console::clear_progress() {
    if (std::exchange(progress_shown_, false)) {
        put(stderr, "\r\x1b[K");
    }
}

}  // namespace lockstep::cli
