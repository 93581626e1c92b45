#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>
#include <fstream>
#include <numeric>

#include "base/machine.hpp"
#include "base/pages.hpp"
#include "base/team.hpp"
#include "base/text.hpp"

namespace lockstep::test {
namespace {

TEST(Machine, FreeMemoryIsTheLeastOfTheMachineAndItsControlGroups) {
    const std::filesystem::path root = std::filesystem::path(::testing::TempDir()) / "lockstep-machine";
    std::filesystem::remove_all(root);
    const auto put = [&](const char* path, const char* text) {
        std::filesystem::create_directories((root / path).parent_path());
        std::ofstream(root / path) << text;
    };
    put("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n");
    EXPECT_EQ(free_bytes(root), 8000 * 1024);

    put("proc/self/cgroup", "4:memory:/old\n0::/outer/inner\n");
    put("sys/fs/cgroup/outer/inner/memory.max", "max\n");
    put("sys/fs/cgroup/outer/memory.max", "5000\n");
    put("sys/fs/cgroup/outer/memory.current", "2000\n");
    put("sys/fs/cgroup/outer/memory.stat", "anon 1\ninactive_file 500\n");
    EXPECT_EQ(free_bytes(root), 3500);

    put("sys/fs/cgroup/memory/memory.limit_in_bytes", "1000\n");  // a container sees its own group as the root
    put("sys/fs/cgroup/memory/memory.usage_in_bytes", "100\n");
    EXPECT_EQ(free_bytes(root), 900);
    std::filesystem::remove_all(root);
}

TEST(Team, RunsEachTaskOnceAndPassesOnAFailure) {
    Team team(5);
    for (std::size_t count = 0; count < 200; ++count) {
        std::vector<std::atomic<int>> runs(count);
        team.for_each(count, [&](unsigned, std::size_t i) { ++runs[i]; });
        ASSERT_EQ(std::count(runs.begin(), runs.end(), 1), count);
        EXPECT_THROW(team.for_each(count + 1, [](unsigned, std::size_t) { throw std::range_error("no"); }),
                     std::range_error);
    }
}

TEST(BigArray, KeepsItsContentsAsItGrows) {
    BigArray<std::uint64_t> numbers;
    for (std::uint64_t i = 0; i < 1'000'000; ++i) {
        numbers.push_back(i);
    }
    numbers.grow(3'000'000);
    EXPECT_EQ(std::accumulate(numbers.begin(), numbers.end(), std::uint64_t{0}), 499'999'500'000);
}

TEST(Text, SuggestsOnlyANearName) {
    const std::vector<std::string> names{"ShotOn", "ShotOff", "Series"};
    EXPECT_EQ(suggestion("shotoff", names), "did you mean 'ShotOff'?");
    EXPECT_EQ(suggestion("Sereis", names), "did you mean 'Series'?");
    EXPECT_EQ(suggestion("Door", names, "none"), "none");
}

TEST(Text, QuotesForAShell) {
    EXPECT_EQ(shell_word("a/b.pedal"), "a/b.pedal");
    EXPECT_EQ(shell_word("it's $(x)"), R"('it'\''s $(x)')");
    EXPECT_EQ(shell_word(""), "''");
}

}  // namespace
}  // namespace lockstep::test
