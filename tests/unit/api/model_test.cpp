#include <absl/strings/str_replace.h>
#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <functional>

#include "api/lockstep.hpp"
#include "base/output_file.hpp"

namespace lockstep {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::Optional;
using ::testing::ThrowsMessage;

constexpr const char* lamp_text = R"(const DELAY = 100
input Press
output On, Off
state Dark { on Press goto Lit { send On } }
state Lit { after DELAY ms goto Dark { send Off } }
)";

class ApiModel : public ::testing::Test {
  protected:
    void TearDown() override { std::remove(path.c_str()); }

    const std::string path = write_temporary_file(".machine", lamp_text);
    const api::Model model = api::load(path);
};

struct Lamp : api::Implementation {
    Outputs reset() override {
        left = 0;
        return {};
    }

    Outputs input(const std::string& /*label*/) override {
        if (left > 0) {
            return when_lit();
        }
        left = 100;
        return {"On"};
    }

    Outputs elapse(std::chrono::milliseconds time) override {
        const bool was_lit = left > 0;
        left -= time.count();
        return was_lit && left <= 0 ? Outputs{"Off"} : Outputs{};
    }

    std::int64_t left = 0;
    std::function<Outputs()> when_lit = [] { return Outputs(); };
};

TEST_F(ApiModel, BadInputIsAnErrorWithItsPlace) {
    EXPECT_THAT([] { api::load("absent.pedal"); }, ThrowsMessage<api::Error>(HasSubstr("absent.pedal")));
    EXPECT_THAT([&] { api::check(model, {.properties = {"always Drak"}}); },
                ThrowsMessage<api::Error>(HasSubstr(":1:8")));
    EXPECT_THAT([&] { api::compare(model, model, "alike"); }, ThrowsMessage<api::Error>(HasSubstr("unknown relation")));
    EXPECT_THROW(api::compare(model, model, "weak", {.outputs = {"On"}}), api::Error);
    EXPECT_THAT([&] { api::test(model, api::Command{"./absent"}); }, ThrowsMessage<api::Error>(HasSubstr("absent")));
}

TEST(ApiLoad, ObeysItsLimits) {
    const std::string path = write_temporary_file(".mcrl2", "act a: Nat; proc P(n: Nat) = a(n) . P(n + 1); init P(0);");
    EXPECT_THROW(api::load(path, {.limits = {.max_states = 50}}), api::LimitReached);
    std::remove(path.c_str());
}

TEST_F(ApiModel, ACounterexampleComesAsLabelsAndAsText) {
    const api::CheckResult result = api::check(model, {.properties = {"always Dark"}});
    EXPECT_EQ(result.verdict, Verdict::fail);
    EXPECT_THAT(result.properties.at(0).trace, Optional(::testing::Contains("Press")));
    EXPECT_THAT(result.text, HasSubstr("Counterexample"));
    EXPECT_THAT(result.text, Not(HasSubstr("Replay")));
}

TEST_F(ApiModel, TwoMachinesAreComparedOnOneClock) {
    const api::Model slow = api::load(path, {.constants = {"DELAY=150"}});
    const api::CompareResult result = api::compare(model, slow, "weak-trace");
    EXPECT_EQ(result.verdict, Verdict::fail);
    EXPECT_THAT(result.trace, Optional(::testing::Contains("elapse(50)").Times(::testing::Ge(2))));
    EXPECT_EQ(api::compare(model, slow, "weak-trace", {.hidden = {"elapse"}}).verdict, Verdict::pass);
}

TEST_F(ApiModel, AMachineIsNotMistakenForItsEditedFile) {
    write_file(path, absl::StrReplaceAll(lamp_text, {{"100", "150"}}));
    EXPECT_THAT([&] { api::compare(model, api::load(path), "weak-trace"); },
                ThrowsMessage<api::Error>(HasSubstr("have changed")));
}

TEST_F(ApiModel, UnderTwoSemanticsTheStatesCountToo) {
    write_file(path, "input Go state Outer { on Go goto Far state A { on Go goto B } state B } state Far");
    const api::Model outer_first = api::load(path, {.semantics = "STATEMATE"});
    const api::Model inner_first = api::load(path, {.semantics = "UML"});
    EXPECT_EQ(api::compare(outer_first, inner_first, "weak-trace").verdict, Verdict::fail);
    EXPECT_EQ(api::compare(outer_first, inner_first, "weak-trace", {.labels_only = true}).verdict, Verdict::pass);
}

TEST_F(ApiModel, ADeadlockCheckThatCannotFailGetsAWarning) {
    write_file(path, "environment wet: bool = false state Trap");
    EXPECT_THAT(api::check(api::load(path)).warnings, ::testing::Contains(HasSubstr("cannot fail")));
}

TEST_F(ApiModel, AnObjectIsTested) {
    Lamp lamp;
    EXPECT_EQ(api::test(model, lamp).verdict, Verdict::pass);
    EXPECT_EQ(api::test(model, lamp, {.walk = UINT64_MAX, .limits = {.timeout = std::chrono::milliseconds(5)}}).verdict,
              Verdict::inconclusive);

    lamp.when_lit = [] { return Lamp::Outputs{"On"}; };
    EXPECT_THAT(api::test(model, lamp, {.walk = 1000}).trace,
                Optional(ElementsAre("delta", "Press", "On", "delta", "Press", "On")));

    lamp.when_lit = [] { return Lamp::Outputs{"#sync"}; };
    EXPECT_THAT(api::test(model, lamp).text, HasSubstr("no label"));

    lamp.when_lit = []() -> Lamp::Outputs { throw std::runtime_error("fuse"); };
    const api::TestResult thrown = api::test(model, lamp);
    EXPECT_EQ(thrown.verdict, Verdict::fail);
    EXPECT_THAT(thrown.trace, Optional(ElementsAre("delta", "Press", "On", "delta", "Press")));
    EXPECT_THAT(thrown.text, HasSubstr("threw 'fuse'"));
}

TEST_F(ApiModel, ACommandIsTestedAndOurOwnChildrenAreLeftAlone) {
    EXPECT_EQ(api::test(model, api::Command{"true", true}).verdict, Verdict::fail);

    std::string name = "true";
    const std::array<char*, 2> arguments{name.data(), nullptr};
    pid_t child = 0;
    ASSERT_EQ(posix_spawnp(&child, name.c_str(), nullptr, nullptr, arguments.data(), environ), 0);
    const std::string lamp = R"(sh -c 'while read l; do case $l in Press) [ $t ] || echo On; t=${t:-0};;
        "#reset") t=;; "#elapse 1") [ $t ] && echo Off; t=;; esac; case $l in "#"*) echo "$l";; esac; done')";
    const api::TestResult result = api::test(model, api::Command{lamp, true});
    EXPECT_EQ(result.verdict, Verdict::pass) << result.text;
    EXPECT_EQ(waitpid(child, nullptr, 0), child);
}

}  // namespace
}  // namespace lockstep
