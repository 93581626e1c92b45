#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>
#include <tuple>

#include "motion/language/read.hpp"
#include "motion/random/random_models.hpp"
#include "motion/testing/groups.hpp"
#include "motion/testing/maker.hpp"
#include "motion/testing/rounding.hpp"
#include "motion_check/naive.hpp"

namespace lockstep::motion {
namespace {

Model model_of(const std::string& text) {
    Diagnostics diagnostics;
    return read_model(Source::from_text("m.motion", text), diagnostics);
}

std::uint32_t seeds(std::uint32_t usual) {
    const char* const wanted = std::getenv("LOCKSTEP_SEEDS");
    return wanted != nullptr ? std::stoul(wanted) : usual;
}

/// The goals that some steps meet, by their definitions.
class Goals {
  public:
    explicit Goals(const Model& model) : model_(model), groups_(independent_groups(Dependencies(model))) {}

    /// Without a length, for any request.
    void add(const Situation& now, Target target, std::optional<double> length = {}) {
        for (const Group& group : groups_) {
            if (!group.restrictions.empty()) {
                states.insert(state_of(group, now));
            }
        }
        const auto value = [&](Kind kind, double otherwise) {
            const std::optional<InForce>& limit = now.in_force(target, kind);
            return limit ? std::max(0.0, limit->value.get_d()) : otherwise;
        };
        const double cap = value(Kind::absolute, HUGE_VAL);
        const double share = std::min(1.0, value(Kind::relative, 1));
        for (const Kind kind : kinds) {
            const bool shows = kind == Kind::absolute ? cap < share * length.value_or(1e30)
                                                      : share < 1 && length != 0.0 && share * length.value_or(0) < cap;
            for (const std::size_t limit : shows ? now.in_force(target, kind).value_or(InForce()).limits : Numbers()) {
                const auto group = std::ranges::find_if(groups_, [&](const Group& some) {
                    return std::ranges::count(some.restrictions, model_.limits[limit].restriction) > 0;
                });
                limits.emplace(state_of(*group, now), limit, target.number());
            }
        }
    }

    std::set<Numbers> states;  // the first restriction of a group, and then its active ones
    std::set<std::tuple<Numbers, std::size_t, std::size_t>> limits;

  private:
    static Numbers state_of(const Group& group, const Situation& now) {
        Numbers state{group.restrictions.front()};
        std::ranges::copy_if(group.restrictions, std::back_inserter(state),
                             [&](std::size_t r) { return now.active[r]; });
        return state;
    }

    const Model& model_;
    std::vector<Group> groups_;
};

Goals naive_goals(const Model& model, const std::vector<Number>& grid) {
    Goals goals(model);
    const std::vector<Readings> points = twin::variations(model, Readings(model.sensors.size()), false, grid);
    std::vector<Activation> work{Activation(model.restrictions.size())};
    for (std::set<Activation> seen{work.front()}; !work.empty();) {
        const Activation before = work.back();
        work.pop_back();
        for (const Readings& point : points) {
            const Situation now = step(model, before, point);
            for (std::size_t target = 0; target < model.targets(); ++target) {
                goals.add(now, Target::numbered(target));
            }
            if (seen.insert(now.active).second) {
                work.push_back(now.active);
            }
        }
    }
    return goals;
}

/// It also holds each step to the assumptions.
Goals goals_met(const Model& model, const Suite& suite) {
    Goals goals(model);
    const Labels labels(model);
    for (const TestCase& test : suite.tests) {
        Layer layer(model);
        for (const Exchange& exchange : test.exchanges) {
            const Input input = labels.read(exchange.input);
            EXPECT_EQ(answer_of(model, layer, input), exchange.answer);
            if (const auto* const move = std::get_if<Move>(&input); move != nullptr && layer.situation()) {
                EXPECT_TRUE(is_possible(model, layer.situation()->readings));
                goals.add(*layer.situation(), move->target,
                          std::hypot(move->request[0], move->request[1], move->request[2]));
            }
        }
    }
    return goals;
}

TEST(MotionSuite, HasTheGoalsOfANaiveEnumeration) {
    std::size_t limits = 0;
    for (std::uint32_t seed = 0; seed < seeds(30); ++seed) {
        const twin::Sample sample = twin::discrete_sample(seed, false);
        SCOPED_TRACE(sample.text);
        const Model model = model_of(sample.text);
        Budget budget;
        const MadeSuite made = make_suite(model, Cover::limits, budget);
        const Goals wanted = naive_goals(model, sample.grid);
        const Goals met = goals_met(model, made.suite);
        EXPECT_EQ(made.coverage.totals[0], wanted.states.size());
        if (made.coverage.gaps == Coverage().gaps) {
            EXPECT_EQ(met.states, wanted.states);
            EXPECT_EQ(met.limits, wanted.limits);
            EXPECT_EQ(made.coverage.totals[1], wanted.limits.size());
            limits += wanted.limits.size();
        }
    }
    EXPECT_GT(limits, 100);
}

TEST(MotionSuite, MeetsWhatItClaimsAndWhatAWalkMeets) {
    for (std::uint32_t seed = 0; seed < seeds(15); ++seed) {
        Random random(seed);
        RandomOptions options = RandomOptions::everything();
        options.products = options.zero_divisors = seed % 25 == 0;
        const std::string text = random_model(random, options).text;
        SCOPED_TRACE(text);
        const Model model = model_of(text);
        Budget budget;
        const MadeSuite made = make_suite(model, Cover::all, budget);
        const Goals met = goals_met(model, made.suite);
        const Goals walked = goals_met(model, random_suite(model, 500, seed, budget));
        if (made.coverage.gaps == Coverage().gaps) {
            EXPECT_EQ(met.states.size(), made.coverage.totals[0]);
            EXPECT_EQ(met.limits.size(), made.coverage.totals[1]);
            EXPECT_TRUE(std::ranges::includes(met.states, walked.states));
            EXPECT_TRUE(std::ranges::includes(met.limits, walked.limits));
        }
    }
}

TEST(MotionSuite, DoubtsWhatDoublesCouldGetWrong) {
    const auto is_in_doubt = [](const std::string& activation, const std::string& value, const Number& reading) {
        const Model model = model_of(
            "object A object B model M predefined define D = Distance[M](A, B)\n"
            "restriction R activation " +
            activation + " effect relative limit A[Rotation] at " + value);
        const Readings readings{reading};
        Rounding rounding(model);
        rounding.assume(readings);
        return rounding.doubt().has_value();
    };
    EXPECT_FALSE(is_in_doubt("D < 35 mm", "0", 35));
    EXPECT_FALSE(is_in_doubt("D < 35.1 mm", "0", Number(3509, 100)));
    EXPECT_TRUE(is_in_doubt("D < 35.1 mm", "0", Number(351, 10)));
    EXPECT_TRUE(is_in_doubt("D / 49 mm < 1", "0", 49));
    EXPECT_FALSE(is_in_doubt("D < 35.1 mm && D < 2 mm", "0", Number(351, 10)));
    EXPECT_FALSE(is_in_doubt("true", "(D - 35 mm) / 15 cm", 35));
    EXPECT_TRUE(is_in_doubt("true", "(D - 35.1 mm) / 15 cm", Number(351, 10)));
    EXPECT_TRUE(is_in_doubt("true", "1 mm / (D - 0.1 mm)", Number(1, 10)));
}

TEST(MotionSuite, ComparesSpeedsWithinTheTolerance) {
    const auto accepts = [](const std::string& due, const std::string& actual) {
        return is_right("speed(A, Rotation, " + due + ")", "speed(A," + actual + ")", 1e-6);
    };
    EXPECT_TRUE(accepts("100, 0, 0", "Rotation,1.0000005e2,-0.00005,0"));
    EXPECT_FALSE(accepts("100, 0, 0", "Rotation, 100.0002, 0, 0"));
    EXPECT_FALSE(accepts("100, 0, 0", "Translation, 100, 0, 0"));
    EXPECT_FALSE(accepts("100, 0, 0", "Rotation, 100, nan, 0"));
    EXPECT_FALSE(accepts("100, 0, 0", "Rotation, 100, 0"));
    EXPECT_TRUE(accepts("0, 0, 0", "Rotation, -0.0, 0.000, 0"));
    EXPECT_FALSE(accepts("0, 0, 0", "Rotation, 1e-300, 0, 0"));
}

}  // namespace
}  // namespace lockstep::motion
