#include "cli/prompt.hpp"

#include <editline/readline.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "base/text.hpp"
#include "lts/trace.hpp"

namespace lockstep::cli {
namespace {

// The line editor's callbacks take no context.
Prompt::Completer completer_in_use;
std::vector<std::string> candidates;

char* next_candidate(const char* prefix, int /*calls_before*/) {
    std::erase_if(candidates, [&](const std::string& word) { return !word.starts_with(prefix); });
    if (candidates.empty()) {
        return nullptr;
    }
    char* const word = strdup(candidates.back().c_str());
    candidates.pop_back();
    return word;
}

char** complete(const char* prefix, int start, int /*end*/) {
    auto words = completer_in_use(trimmed(first_characters(rl_line_buffer, start)));
    if (!words) {
        return nullptr;
    }
    candidates = std::move(*words);
    rl_attempted_completion_over = 1;
    return rl_completion_matches(prefix, next_candidate);
}

/// Makes a read that is still waiting at the time limit return.
void wake_at_time_limit(const Budget& budget) {
    if (const auto timeout = budget.limits().timeout) {
        struct sigaction action{};
        action.sa_handler = [](int) {};
        sigaction(SIGALRM, &action, nullptr);
        alarm(static_cast<unsigned>(std::clamp(timeout->count() - budget.seconds(), 0.0, 1e9)) + 1);
    }
}

}  // namespace

Prompt::Prompt(Budget& budget, Completer completer, bool quiet)
    : budget_(budget), on_terminal_(isatty(STDIN_FILENO) != 0) {
    if (on_terminal_) {
        std::setlocale(LC_CTYPE, "");
        completer_in_use = std::move(completer);
        rl_attempted_completion_function = complete;
        rl_outstream = quiet ? stderr : stdout;
        wake_at_time_limit(budget);
    }
}

Prompt::~Prompt() { completer_in_use = nullptr; }

std::optional<std::string> Prompt::next() {
    if (!on_terminal_) {
        return reader_.next();
    }
    budget_.poll();
    const std::unique_ptr<char, void (*)(void*)> line(readline("> "), std::free);
    if (!line) {
        std::fputc('\n', rl_outstream);
        budget_.poll();
        return std::nullopt;
    }
    add_history(line.get());
    return std::string(trimmed(line.get()));
}

bool Prompt::serve(Console& console, const std::function<void(const Location&)>& obey) {
    console.flush();
    const std::optional<std::string> line = next();
    if (!line) {
        return false;
    }
    ++lines_;
    try {
        for (const Location& text : lts::labels_in(Source::from_text("standard input", *line, lines_))) {
            obey(text);
        }
    } catch (const InputError& error) {
        if (!on_terminal_) {
            throw;
        }
        console.note(error.diagnostics());
    }
    return true;
}

std::string path_in(std::string_view text) {
    const bool quoted = text.size() > 2 && (text.front() == '"' || text.front() == '\'') && text.back() == text.front();
    return std::string(quoted ? text.substr(1, text.size() - 2) : text);
}

}  // namespace lockstep::cli
