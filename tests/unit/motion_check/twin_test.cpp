#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <string>

#include "base/budget.hpp"
#include "motion/language/read.hpp"
#include "motion/language/words.hpp"
#include "motion_check/naive.hpp"

namespace lockstep::motion::twin {
namespace {

struct Tally {
    std::map<std::pair<Pattern, Verdict>, int> verdicts;  // on the targets that have limits
    int saved_by_reachability = 0;
    int masked_faults = 0;
    int long_witnesses = 0;
};

/// Holds what `check` finds in one model against the naive twin.
class Trial {
  public:
    Trial(Sample sample, Tally& tally) : sample_(std::move(sample)), tally_(tally) {}

    Findings run() {
        SCOPED_TRACE(sample_.text);
        Limits limits;
        limits.timeout = std::chrono::seconds(60);
        Budget budget(limits);
        Findings findings = check(model_, budget);
        EXPECT_EQ(findings.results.size(), 5 * model_.targets() + model_.properties.size());
        for (const Result& result : findings.results) {
            SCOPED_TRACE(result.pattern == Pattern::own ? model_.properties[result.property].name
                                                        : spell(model_, result.target));
            SCOPED_TRACE(pattern_names[static_cast<std::size_t>(result.pattern)]);
            judge(result);
        }
        return findings;
    }

  private:
    void judge(const Result& result) {
        const auto is_on_target = [&](const Limit& limit) {
            return std::ranges::count(limit.targets, result.target) > 0;
        };
        if (result.pattern != Pattern::own && std::ranges::none_of(model_.limits, is_on_target)) {
            EXPECT_EQ(result.verdict, Verdict::pass);
            return;
        }
        const std::set<Culprits> violations = naive_.violations(result);
        const bool is_goal = result.pattern == Pattern::own && model_.properties[result.property].is_goal;
        ASSERT_EQ(name_of(result.verdict), violations.empty() == is_goal ? "fail" : "pass") << result.reason;
        ASSERT_EQ(result.witnesses.empty(), violations.empty());

        Culprits blamed;
        for (const Witness& witness : result.witnesses) {
            judge(result, witness);
            blamed.insert(witness.restrictions.begin(), witness.restrictions.end());
            tally_.long_witnesses += witness.run.size() > 1 ? 1 : 0;
        }
        // With each witness valid, this fixes who is blamed, except among those that always fail together.
        for (const Culprits& culprits : violations) {
            EXPECT_TRUE(culprits.empty() || std::ranges::find_first_of(culprits, blamed) != culprits.end())
                << "r" << *culprits.begin() << " is not blamed. " << result.reason;
        }

        ++tally_.verdicts[{result.pattern, result.verdict}];
        tally_.saved_by_reachability += violations.empty() && !naive_.violations(result, false).empty() ? 1 : 0;
        if (result.pattern == Pattern::absolute_range || result.pattern == Pattern::relative_range) {
            tally_.masked_faults += naive_.has_masked_fault(result) ? 1 : 0;
        }
    }

    void judge(const Result& result, const Witness& witness) const {
        ASSERT_FALSE(witness.run.empty());
        Activation before;
        Situation last;
        last.active.resize(model_.restrictions.size());
        for (const Readings& readings : witness.run) {
            ASSERT_TRUE(is_possible(model_, readings));
            before = last.active;
            last = step(model_, before, readings);
        }
        if (result.pattern == Pattern::own) {
            EXPECT_TRUE(is_witness(model_, model_.properties[result.property], last));
            return;
        }
        const Culprits culprits = result.pattern == Pattern::monotone ? rise(result.target, witness, before, last)
                                  : result.pattern == Pattern::deadlock
                                      ? stop(result.target, witness, before)
                                      : culprits_in(model_, result.pattern, result.target, last);
        EXPECT_FALSE(witness.restrictions.empty());
        for (const std::size_t restriction : witness.restrictions) {
            EXPECT_TRUE(culprits.contains(restriction)) << "r" << restriction << " plays no part in its witness";
        }
    }

    Culprits rise(Target target, const Witness& witness, const Activation& before, const Situation& far) const {
        const Readings close = witness.closer.value_or(far.readings);
        Number amount = 0;
        for (std::size_t sensor = 0; sensor < close.size(); ++sensor) {
            amount = std::max<Number>(amount, far.readings[sensor] - close[sensor]);
        }
        EXPECT_EQ(close, closer(model_, far.readings, {witness.pair[0], witness.pair[1]}, amount));
        EXPECT_TRUE(is_possible(model_, close));
        return culprits_of_rise(model_, target, far, step(model_, before, close));
    }

    /// Whatever the user chooses, a limit of a blamed restriction must stop the target.
    Culprits stop(Target target, const Witness& witness, const Activation& before) const {
        std::set<Number> values(sample_.grid.begin(), sample_.grid.end());
        for (const Number& value : witness.run.back()) {
            values.insert({value, value - Number(1, 1000), value + Number(1, 1000)});
        }
        Model blamed = model_;
        for (Limit& limit : blamed.limits) {
            if (std::ranges::count(witness.restrictions, limit.restriction) == 0) {
                limit.targets.clear();
            }
        }
        Culprits culprits;
        for (const Readings& readings : variations(model_, witness.run.back(), true, {values.begin(), values.end()})) {
            EXPECT_FALSE(culprits_of_stop(blamed, target, step(blamed, before, readings)).empty());
            culprits.merge(culprits_of_stop(model_, target, step(model_, before, readings)));
        }
        return culprits;
    }

    Sample sample_;
    Tally& tally_;
    Diagnostics diagnostics_;
    Model model_ = read_model(Source::from_text("sample.motion", sample_.text), diagnostics_);
    Naive naive_{model_, sample_};
};

/// LOCKSTEP_SEEDS asks for another number of models.
Tally try_many(std::uint32_t count, const std::function<Sample(std::uint32_t)>& draw) {
    const char* asked = std::getenv("LOCKSTEP_SEEDS");
    count = asked != nullptr ? static_cast<std::uint32_t>(std::stoul(asked)) : count;
    Tally tally;
    for (std::uint32_t seed = 0; seed < count; ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Trial(draw(seed), tally).run();
    }
    return tally;
}

void expect_variety(Tally tally, int least) {
    for (std::size_t pattern = 0; pattern < pattern_names.size(); ++pattern) {
        for (const Verdict verdict : {Verdict::pass, Verdict::fail}) {
            EXPECT_GE((tally.verdicts[{static_cast<Pattern>(pattern), verdict}]), least)
                << pattern_names[pattern] << ' ' << name_of(verdict);
        }
    }
    EXPECT_GE(tally.long_witnesses, least);
    EXPECT_GT(tally.saved_by_reachability, 0);
    EXPECT_GT(tally.masked_faults, 0);
}

TEST(MotionCheckTwin, AgreesOnRealDistances) { expect_variety(try_many(60, continuous_sample), 5); }

TEST(MotionCheckTwin, AgreesOnSumsUnderAssumptions) {
    Tally tally = try_many(40, [](std::uint32_t seed) { return discrete_sample(seed, false); });
    EXPECT_GE((tally.verdicts[{Pattern::deadlock, Verdict::fail}]), 5);
    EXPECT_GE((tally.verdicts[{Pattern::deadlock, Verdict::pass}]), 5);
}

TEST(MotionCheckTwin, AgreesOnProductsAndQuotients) {
    expect_variety(try_many(40, [](std::uint32_t seed) { return discrete_sample(seed, true); }), 3);
}

Findings try_one(const std::string& restrictions, Tally& tally) {
    const std::string head = "object A object B model Now predefined define x = Distance[Now](A, B) / 1 mm\n";
    return Trial(on_quarters(head + restrictions), tally).run();
}

TEST(MotionCheckTwin, AnUnreachableStateIsNoViolation) {
    // Whenever the first is held, so is the second, which hides it.
    Tally tally;
    const Findings findings = try_one(R"(
        restriction r0 activation x < 1 deactivation x > 2 effect relative limit A[Rotation] at max(1, x)
        restriction r1 activation x < 1 deactivation x > 3 effect relative limit A[Rotation] at 1)",
                                      tally);
    EXPECT_EQ(findings.verdict(), Verdict::pass);
    EXPECT_EQ(tally.saved_by_reachability, 1);
}

TEST(MotionCheckTwin, AMaskedFaultIsNotBlamed) {
    // The first fails alone, and so plain delta debugging would stop there.
    Tally tally;
    const Findings findings = try_one(R"(
        restriction r0 activation x < 1 effect relative limit A[Rotation] at 2
        restriction r1 activation x < 2 effect relative limit A[Rotation] at 1
        restriction r2 activation x < 3 effect relative limit A[Rotation] at 2)",
                                      tally);
    const auto result = std::ranges::find(findings.results, Pattern::relative_range, &Result::pattern);
    ASSERT_EQ(result->witnesses.size(), 1U);
    EXPECT_EQ(result->witnesses[0].restrictions, Numbers{2});
    EXPECT_EQ(tally.masked_faults, 1);
}

}  // namespace
}  // namespace lockstep::motion::twin
