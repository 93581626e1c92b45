#include "crosscheck/tools.hpp"

#include <absl/strings/str_split.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <set>

#include "base/child.hpp"
#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace lockstep::crosscheck {
namespace {

/// Keeps both ends of a long output: a compiler says most at its start, and a verifier at its end.
void append_to_log(std::string& log, std::string_view more) {
    constexpr std::size_t half = 4096;
    log += more;
    if (log.size() > 2 * half) {
        log.replace(half, log.size() - 2 * half + 5, "\n...\n");
    }
}

/// Hands over the whole lines, and leaves the rest.
void take_lines(std::string& text, const std::function<void(std::string_view)>& take_line) {
    std::size_t start = 0;
    for (std::size_t end = 0; (end = text.find('\n', start)) != std::string::npos; start = end + 1) {
        take_line(std::string_view(text).substr(start, end - start));
    }
    text.erase(0, start);
}

}  // namespace

Scratch::Scratch() {
    std::error_code error;
    std::string pattern = std::filesystem::absolute(std::filesystem::temp_directory_path(error) / "lockstep-XXXXXX");
    if (error || ::mkdtemp(pattern.data()) == nullptr) {
        throw InputError::in_usage(
            "cannot make a temporary folder: " + (error ? error.message() : std::strerror(errno)), "TMPDIR says where");
    }
    path_ = pattern;
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

bool is_on_path(const std::string& program) {
    const char* const path = std::getenv("PATH");
    const std::vector<std::string> folders = absl::StrSplit(path != nullptr ? path : "", ':');
    return std::ranges::any_of(folders, [&](const std::string& folder) {
        return ::access((std::filesystem::path(folder) / program).c_str(), X_OK) == 0;
    });
}

std::string run_tool(const std::vector<std::string>& words, const std::string& folder, Budget& budget,
                     const std::function<void(std::string_view)>& take_line) {
    const std::string name = std::filesystem::path(words.front()).filename();
    std::vector<std::string> command = words;
    if (!folder.empty()) {  // a compiler that is killed leaves its temporary files behind
        command.insert(command.begin(), {"/usr/bin/env", "TMPDIR=" + folder});
    }
    Child child(command, folder);
    child.input = Descriptor();
    std::array<pollfd, 2> streams{{{child.output.number(), POLLIN, 0}, {child.errors.number(), POLLIN, 0}}};
    std::string log;
    std::string unfinished;
    std::vector<char> buffer(1 << 16);
    std::optional<std::string> ending;
    for (bool has_read = true; has_read || !ending;) {  // one more round after its end, to read what is left
        budget.poll([&] { return "running " + printable(name); });
        ending = child.ending();
        ::poll(streams.data(), streams.size(), ending ? 0 : streams[0].fd < 0 ? 1 : 20);
        has_read = false;
        for (pollfd& stream : streams) {
            const ssize_t size = stream.fd < 0 ? -1 : ::read(stream.fd, buffer.data(), buffer.size());
            stream.fd = size == 0 ? -1 : stream.fd;
            if (size > 0) {
                has_read = true;
                append_to_log(log, {buffer.data(), static_cast<std::size_t>(size)});
            }
            if (size > 0 && take_line && &stream == &streams.front()) {
                take_lines(unfinished.append(buffer.data(), size), take_line);
            }
        }
    }
    if (ending != "exited with status 0") {
        throw ToolFailure(name + " " + *ending, log);
    }
    return log;
}

void build_program(const std::string& source, bool is_c, bool is_ours, const std::vector<std::string>& options,
                   const Scratch& scratch, Budget& budget) {
    const std::filesystem::path path = std::filesystem::absolute(source);
    std::set<std::string> sources;
    for (const auto& entry : std::filesystem::directory_iterator(path.parent_path())) {
        if (entry.path().extension() == path.extension()) {
            sources.insert(entry.path());
        }
    }
    std::vector<std::string> command{is_c ? "cc" : "c++", "-O1", "-o", scratch / "program"};
    if (is_ours) {
        command.insert(command.end(), {is_c ? "-std=c99" : "-std=c++17", "-pedantic", "-Wall", "-Wextra", "-Werror"});
    }
    command.insert(command.end(), sources.begin(), sources.end());
    command.insert(command.end(), options.begin(), options.end());
    run_tool(command, scratch.path(), budget);
}

}  // namespace lockstep::crosscheck
