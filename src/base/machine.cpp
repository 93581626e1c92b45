#include "base/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string_view>
#include <thread>

namespace lockstep {
namespace {

namespace fs = std::filesystem;

/// The number after the word `key` in a file, or with no key its first word.
std::optional<std::uint64_t> number_in(const fs::path& path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string word; !key.empty() && file >> word && word != key;) {
    }
    std::uint64_t number = 0;
    return file >> number ? std::optional(number) : std::nullopt;
}

/// How one version of Linux's control groups names things.
struct Controller {
    std::string_view entry;  // before the group's path in /proc/self/cgroup
    const char* mount;
    const char* limit;
    const char* usage;
    std::string_view reclaimable;  // in memory.stat
};

constexpr Controller version_1{":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                               "total_inactive_file"};
constexpr Controller version_2{"0::", "/sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"};

/// The least room in the process's group and the groups around it.
std::uint64_t room_in_groups(const std::string& root, const Controller& controller) {
    std::uint64_t room = UINT64_MAX;
    std::ifstream groups(root + "/proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const std::size_t entry = line.find(controller.entry);
        if (entry == std::string::npos) {
            continue;
        }
        fs::path folder = root + controller.mount;
        for (const fs::path& part : fs::path(line.substr(entry + controller.entry.size()))) {
            folder /= part.relative_path();
            if (const auto limit = number_in(folder / controller.limit)) {
                std::uint64_t used = number_in(folder / controller.usage).value_or(0);
                used -= std::min(used, number_in(folder / "memory.stat", controller.reclaimable).value_or(0));
                room = std::min(room, *limit - std::min(*limit, used));
            }
        }
    }
    return room;
}

}  // namespace

std::uint64_t resident_bytes() {
#ifdef __linux__
    std::uint64_t size = 0;
    std::uint64_t resident = 0;
    std::ifstream("/proc/self/statm") >> size >> resident;
    return resident * sysconf(_SC_PAGESIZE);
#else
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
#endif
}

std::uint64_t free_bytes(const std::string& root) {
    const std::uint64_t installed = std::uint64_t{1} * sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    const std::uint64_t available = number_in(root + "/proc/meminfo", "MemAvailable:").value_or(installed >> 10) << 10;
    return std::min({available, room_in_groups(root, version_1), room_in_groups(root, version_2)});
}

unsigned usable_processors() {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return CPU_COUNT(&allowed);
    }
#endif
    return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace lockstep
