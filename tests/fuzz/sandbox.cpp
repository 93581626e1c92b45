#include "sandbox.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "base/child.hpp"
#include "base/file_overlay.hpp"
#include "input.hpp"

namespace lockstep {
namespace fuzz {
namespace {

thread_local std::optional<std::string> child_output;

Descriptor file_in_memory(const std::string& bytes) {
    Descriptor file(memfd_create("fuzz", MFD_CLOEXEC));
    require(pwrite(file.number(), bytes.data(), bytes.size(), 0) == std::ssize(bytes), "a file in memory is written");
    return file;
}

}  // namespace

const std::string& sandbox() {
    static const std::string folder = [] {
        const char* const given = std::getenv("LOCKSTEP_SANDBOX");
        require(given != nullptr, "LOCKSTEP_SANDBOX names the folder that seeds.py has filled");
        return std::filesystem::canonical(given).string() + "/";
    }();
    return folder;
}

bool is_in_sandbox(const std::string& path) { return plain_path(path).starts_with(sandbox()); }

void set_child_output(std::optional<std::string> bytes) { child_output = std::move(bytes); }

void set_standard_input(const std::string& bytes) { dup2(file_in_memory(bytes).number(), STDIN_FILENO); }

}  // namespace fuzz

// NOLINTNEXTLINE(performance-unnecessary-value-param): the real one needs its own words
Child::Child(std::vector<std::string> /*words*/, const std::string& /*folder*/) {
    if (!fuzz::child_output) {
        throw InputError::in_usage("the fuzzer starts no program");
    }
    input = fuzz::file_in_memory("");
    output = fuzz::file_in_memory(*fuzz::child_output);
}

Child::~Child() = default;

std::optional<std::string> Child::ending() const { return "exited with status 0"; }

}  // namespace lockstep

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the linker's names
extern "C" int __real_open(const char* path, int flags, ...);

extern "C" int __wrap_open(const char* path, int flags, ...) {
    if ((flags & (O_ACCMODE | O_CREAT | O_TRUNC)) != O_RDONLY || !lockstep::fuzz::is_in_sandbox(path)) {
        errno = EACCES;
        return -1;
    }
    return __real_open(path, flags);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
