#include "api/system.hpp"

#include <gmock/gmock.h>

namespace lockstep {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::ThrowsMessage;

/// Counts from 0 to 5, and stops there.
class Counter : public lts::System {
  public:
    Counter() {
        signature_.bits = 3;
        signature_.variables.push_back({"count", data::integer_type(0, 5)});
        signature_.labels.add({"up", lts::Direction::input});
    }

    const lts::Signature& signature() const override { return signature_; }
    lts::State initial() const override { return {0}; }
    std::vector<data::Value> values(lts::StateView state) const override { return {data::Value(state[0])}; }

    lts::Stepper stepper() const override {
        return [](std::span<const lts::Word> batch, lts::Steps& steps) {
            for (std::uint32_t source = 0; source < batch.size(); ++source) {
                if (batch[source] < 5) {
                    steps.add(source, 0, lts::no_rule, lts::State{batch[source] + 1});
                }
            }
        };
    }

  private:
    lts::Signature signature_;
};

/// Every batch has this one step.
class OneStep : public Counter {
  public:
    OneStep(std::uint32_t source, lts::LabelId label, lts::Word target)
        : source_(source), label_(label), target_{target} {}

    lts::Stepper stepper() const override {
        return [this](std::span<const lts::Word>, lts::Steps& steps) {
            steps.add(source_, label_, lts::no_rule, target_);
        };
    }

  private:
    std::uint32_t source_;
    lts::LabelId label_;
    lts::State target_;
};

auto is_refused(const std::string& why) { return ThrowsMessage<api::Error>(HasSubstr(why)); }

/// Each of the switches can be flipped, and each step is listed twice.
api::Model switches(std::size_t count) {
    std::vector<api::Variable> variables;
    variables.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
        variables.push_back({"b" + std::to_string(i), data::boolean_type()});
    }
    return api::Model(api::make_system(variables, {{"flip"}}, [](const api::Values& state) {
        std::vector<api::Step> steps(2 * state.size(), {"flip", state});
        for (std::size_t i = 0; i < steps.size(); ++i) {
            steps[i].next[i / 2] ^= 1;
        }
        return steps;
    }));
}

TEST(ApiSystem, IsExploredAndChecked) {
    const api::Model model(std::make_shared<Counter>());
    const api::ExploreResult size = api::explore(model);
    EXPECT_EQ(std::tuple(size.verdict, size.states, size.transitions), std::tuple(Verdict::pass, 6, 5));

    const api::CheckResult result = api::check(model, {.properties = {"always count < 2", "ltl F count == 5"}});
    EXPECT_EQ(result.verdict, Verdict::fail);
    EXPECT_THAT(result.properties.at(0).trace, Optional(ElementsAre("up", "up")));
    EXPECT_EQ(result.properties.at(1).verdict, Verdict::pass);
    EXPECT_EQ(api::check(model).verdict, Verdict::fail);
}

TEST(ApiSystem, ThreadsAndRepeatedStepsLeaveTheCountsAlone) {
    const api::ExploreResult size = api::explore(switches(12), {.threads = 3});
    EXPECT_EQ(std::tuple(size.verdict, size.states, size.transitions), std::tuple(Verdict::pass, 4096, 12 * 4096));
}

TEST(ApiSystem, ALimitIsInconclusive) {
    const api::Model model = switches(40);
    for (const api::Limits limits : {api::Limits{.max_states = 100}, {.timeout = std::chrono::milliseconds(1)}}) {
        EXPECT_EQ(api::explore(model, limits).verdict, Verdict::inconclusive);
        EXPECT_EQ(api::check(model, {.limits = limits}).verdict, Verdict::inconclusive);
        EXPECT_EQ(api::compare(model, model, "strong", {.limits = limits}).verdict, Verdict::inconclusive);
    }
}

TEST(ApiSystem, KeepsWideNegativeAndEnumeratedValues) {
    constexpr data::Value far = data::Value{1} << 40;
    const data::TypePtr wide = data::integer_type(-far, far);
    const api::Model model(api::make_system(
        {{"a", wide, -7}, {"b", wide, far}, {"mode", data::enumeration("Mode", {"Idle", "Busy"})}}, {{"swap"}},
        [](const api::Values& old) { return std::vector<api::Step>{{"swap", {old[1], old[0], 1 - old[2]}}}; }));
    EXPECT_EQ(api::explore(model).states, 2);
    EXPECT_EQ(api::check(model, {.properties = {"always (mode == Busy) == (b == -7)", "always a + b > 7"}}).verdict,
              Verdict::pass);
}

TEST(ApiSystem, AStepOutsideTheContractIsAnError) {
    const auto checking = [](std::uint32_t source, lts::LabelId label, lts::Word target) {
        return [=] {
            api::check(api::Model(std::make_shared<OneStep>(source, label, target)),
                       {.properties = {"always count <= 5"}});
        };
    };
    EXPECT_NO_THROW(checking(0, 0, 5)());
    EXPECT_THAT(checking(1, 0, 5), is_refused("leaves state 1 of a batch of 1"));
    EXPECT_THAT(checking(0, 1, 5), is_refused("has label 1"));
    EXPECT_THAT(checking(0, 0, 8), is_refused("3 bits"));
    EXPECT_THAT(checking(0, 0, 6), is_refused("'count' is 6, outside 0..5"));
}

TEST(ApiSystem, ADescriptionOutsideTheContractIsAnError) {
    const auto exploring = [](const std::vector<api::Variable>& variables, const lts::Label& label,
                              const api::Step& step) {
        return [=] {
            api::explore(api::Model(
                api::make_system(variables, {label}, [=](const api::Values&) { return std::vector{step}; })));
        };
    };
    const api::Variable on{"on", data::boolean_type()};
    EXPECT_NO_THROW(exploring({on}, {"a"}, {"a", {1}})());
    EXPECT_THAT(exploring({on}, {"a"}, {"b", {1}}), is_refused("'b', which was not declared"));
    EXPECT_THAT(exploring({on}, {"a"}, {"a", {2}}), is_refused("'on' is 2"));
    EXPECT_THAT(exploring({on}, {"a"}, {"a", {}}), is_refused("0 values for 1 variable"));
    EXPECT_THAT(exploring({on, on}, {"a"}, {"a", {1, 1}}), is_refused("the name 'on'"));
    EXPECT_THAT(exploring({{"on", nullptr}}, {"a"}, {"a", {1}}), is_refused("needs a Boolean"));
    EXPECT_THAT(exploring({on}, {"tau"}, {"tau", {1}}), is_refused("internal"));
    EXPECT_THAT(exploring({on}, {"delta"}, {"delta", {1}}), is_refused("reserved"));
    EXPECT_THAT(exploring({on}, {"a\nb"}, {"a\nb", {1}}), is_refused("is no label"));
}

}  // namespace
}  // namespace lockstep
