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
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <map>
#include <set>

#include "base/diagnostic.hpp"
#include "base/strays.hpp"
#include "base/text.hpp"

namespace lockstep {
namespace {

std::atomic<bool> ends_strays = true;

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
/// With each `Child` goes our end of its lifeline.
std::map<pid_t, Descriptor>& known_children() {
    static std::map<pid_t, Descriptor> known = [] {
#ifdef __linux__
        if (ends_strays) {
            ::prctl(PR_SET_CHILD_SUBREAPER, 1);
        }
#endif
        std::map<pid_t, Descriptor> inherited;
        for (const pid_t id : our_children()) {
            inherited.try_emplace(id);
        }
        return inherited;
    }();
    return known;
}

InputError cannot_start(const std::string& program, int problem) {
    std::error_code ignored;
    const bool is_here = program.find('/') == std::string::npos && std::filesystem::is_regular_file(program, ignored);
    return InputError::in_usage(fmt::format("cannot start {}: {}", in_quotes(program), std::strerror(problem)),
                                is_here ? "for a program in this folder, write " + printable(shell_word("./" + program))
                                        : "the command is started directly, without a shell");
}

void open_pipe(Descriptor& reader, Descriptor& writer, const std::string& program) {
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0) {
        throw cannot_start(program, errno);
    }
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
    for (const int end : ends) {
        fcntl(end, F_SETFD, FD_CLOEXEC);
    }
}

/// A lifeline is a pipe that is never written to. The child inherits this end, and Linux kills its group when the other
/// closes, as it does even if we are killed. `PR_SET_PDEATHSIG` would spare the group, and is tied to a thread.
void arm_lifeline([[maybe_unused]] const Descriptor& reader, [[maybe_unused]] pid_t group) {
#ifdef __linux__
    fcntl(reader.number(), F_SETOWN, -group);
    fcntl(reader.number(), F_SETSIG, SIGKILL);
    fcntl(reader.number(), F_SETFL, O_ASYNC);
#endif
}

}  // namespace

void leave_strays() { ends_strays = false; }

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
    std::map<pid_t, Descriptor>& known = known_children();
    std::array<Descriptor, 3> theirs;
    open_pipe(theirs[STDIN_FILENO], input, words.front());
    open_pipe(output, theirs[STDOUT_FILENO], words.front());
    open_pipe(errors, theirs[STDERR_FILENO], words.front());
    for (const Descriptor* const ours : {&input, &output, &errors}) {
        fcntl(ours->number(), F_SETFL, O_NONBLOCK);
    }
    Descriptor their_lifeline;
    Descriptor our_lifeline;
    open_pipe(their_lifeline, our_lifeline, words.front());
    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) {
        arguments[i] = words[i].data();
    }

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = 0; stream < 3; ++stream) {
        posix_spawn_file_actions_adddup2(&actions, theirs[stream].number(), stream);
    }
    posix_spawn_file_actions_adddup2(&actions, their_lifeline.number(), their_lifeline.number());  // keeps it open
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
        throw cannot_start(words.front(), problem);
    }
    arm_lifeline(their_lifeline, id_);
    known[id_] = std::move(our_lifeline);
}

Child::~Child() {
    ::kill(-id_, SIGKILL);
    kill_and_reap(id_);  // it may have left its group
    known_children().erase(id_);
    for (bool has_killed = ends_strays; std::exchange(has_killed, false);) {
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
