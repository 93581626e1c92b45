#include "base/child.hpp"

#include <absl/strings/ascii.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <set>

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

void kill_and_reap(pid_t id) {
    ::kill(id, SIGKILL);
    while (::waitpid(id, nullptr, 0) < 0 && errno == EINTR) {
    }
}

std::set<pid_t> our_children() {
    std::set<pid_t> children;
    siginfo_t info{};
    if (::waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
        return children;
    }
    std::error_code no_such_folder;
    for (const auto& entry : std::filesystem::directory_iterator("/proc", no_such_folder)) {
        const auto id = static_cast<pid_t>(std::strtol(entry.path().filename().c_str(), nullptr, 10));
        if (id > 0 && ::waitid(P_PID, id, &info, WEXITED | WNOHANG | WNOWAIT) == 0) {
            children.insert(id);
        }
    }
    return children;
}

/// The children that are not ours to kill as strays: those inherited from the shell that became us, and the live
/// `Child` objects. From the first call on, Linux hands us each descendant whose parent has ended.
std::set<pid_t>& known_children() {
    static std::set<pid_t> known = [] {
#ifdef __linux__
        ::prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
        return our_children();
    }();
    return known;
}

}  // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        ::close(number_);
    }
}

std::vector<std::string> split_command(std::string_view command) {
    std::vector<std::string> words;
    bool in_word = false;
    char quote = 0;
    for (std::size_t i = 0; i < command.size(); ++i) {
        const char c = command[i];
        if (quote == 0 && absl::ascii_isspace(c)) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true)) {
            words.emplace_back();
        }
        const bool escapes = c == '\\' && i + 1 < command.size() &&
                             (quote == 0 || (quote == '"' && std::strchr("\"\\$`", command[i + 1]) != nullptr));
        if (escapes) {
            words.back() += command[++i];
        } else if (quote == 0 ? c == '"' || c == '\'' : c == quote) {
            quote = quote == 0 ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    if (quote != 0 || words.empty()) {
        throw InputError::in_usage(quote != 0 ? "the command has an open quote" : "the command is empty",
                                   "it is split into words as a shell would split it");
    }
    return words;
}

Child::Child(std::vector<std::string> words, const std::string& folder) {
    const auto cannot_start = [&](int problem) {
        return InputError::in_usage(
            fmt::format("cannot start {}: {}", in_quotes(words.front()), std::strerror(problem)),
            "the command is started directly, without a shell");
    };
    std::set<pid_t>& known = known_children();
    const std::array ours{&input, &output, &errors};
    std::array<Descriptor, 3> theirs;
    for (int stream = 0; stream < 3; ++stream) {
        std::array<int, 2> ends{};
        if (::pipe(ends.data()) != 0) {
            throw cannot_start(errno);
        }
        *ours[stream] = Descriptor(ends[stream == STDIN_FILENO ? 1 : 0]);
        theirs[stream] = Descriptor(ends[stream == STDIN_FILENO ? 0 : 1]);
        fcntl(ours[stream]->number(), F_SETFL, O_NONBLOCK);
        for (const int end : ends) {
            fcntl(end, F_SETFD, FD_CLOEXEC);
        }
    }
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) {
        arguments[i] = words[i].data();
    }

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; ++stream) {
        posix_spawn_file_actions_adddup2(&actions, theirs[stream].number(), stream);
    }
    if (!folder.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    }
    sigset_t ignored_here;
    sigemptyset(&ignored_here);
    sigaddset(&ignored_here, SIGPIPE);
    sigaddset(&ignored_here, SIGXFSZ);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &ignored_here);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
    const int problem = posix_spawnp(&id_, arguments.front(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (problem != 0) {
        throw cannot_start(problem);
    }
    known.insert(id_);
}

Child::~Child() {
    ::kill(-id_, SIGKILL);
    kill_and_reap(id_);  // it may have left its group
    known_children().erase(id_);
    for (bool has_killed = true; std::exchange(has_killed, false);) {
        for (const pid_t stray : our_children()) {
            if (!known_children().contains(stray)) {
                kill_and_reap(stray);
                has_killed = true;
            }
        }
    }
}

/// It is not reaped here, so that its number cannot go to another process before the group is killed.
std::optional<std::string> Child::ending() const {
    siginfo_t info{};
    if (::waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0) {
        return std::nullopt;
    }
    return info.si_code == CLD_EXITED
               ? fmt::format("exited with status {}", info.si_status)
               : fmt::format("was killed by signal {} ({})", info.si_status, strsignal(info.si_status));
}

}  // namespace lockstep
