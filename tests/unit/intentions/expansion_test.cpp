#include <fmt/core.h>
#include <gmock/gmock.h>

#include <array>
#include <set>

#include "base/random.hpp"
#include "intentions/table_subject.hpp"
#include "testing/intentions/intentions.hpp"

namespace lockstep::test {
namespace {

namespace intentions = lockstep::testing::intentions;
using lts::Subject;
using ::testing::ElementsAre;
using ::testing::SizeIs;
using Reactions = std::vector<Subject::Reaction>;

constexpr Subject::Value zero = TableSubject::zero;

/// `set(n)` adds n, and `a` tells the sum and clears it.
TableSubject adder(std::optional<Subject::Value> size = std::nullopt) {
    TableSubject subject(size);
    subject.reactions = [](Subject::State sum, const Subject::Call& input) {
        return input.event == 0 ? Reactions{{{{1, {zero + static_cast<Subject::Value>(sum)}}}, 0}}
                                : Reactions{{{}, sum + input.arguments[0] - zero}};
    };
    return subject;
}

struct Outcome {
    Outcome(Subject& subject, const std::string& axioms, intentions::Options options = {}, bool keeps_tests = true) {
        const std::string text = "intention I; helper H; var t, u: formula; var m, n: N; var k: integer;" + axioms;
        Diagnostics diagnostics;
        Budget budget;
        const auto keep = [&](const intentions::Test& test) {
            tests.insert(tests.end(), keeps_tests, std::string(test.text));
        };
        summary = intentions::Intentions(Source::from_text("x.satel", text), subject, options, diagnostics)
                      .generate(keep, budget, diagnostics);
    }

    std::vector<std::string> tests;
    intentions::Summary summary;
};

const std::string two_inputs = "T in H; t in H => <set(0)> t in H; t in H => <set(1)> t in H;";

TEST(Intentions, DoNoWorkWherePrefixesAreDead) {
    const auto work = [](int bound) {
        TableSubject subject(2);
        subject.reactions = [](Subject::State state, const Subject::Call&) {
            return state < 3 ? Reactions{{{}, state + 1}} : Reactions{};
        };
        const Outcome outcome(subject, two_inputs + fmt::format("t in H, nbEvents(t) <= {} => t in I;", bound));
        EXPECT_THAT(outcome.tests, SizeIs(15));
        return std::pair(outcome.summary.prefixes, subject.steps);
    };
    EXPECT_EQ(work(5), work(5000));
}

TEST(Intentions, FindARareEndWithoutListingAllPrefixes) {
    TableSubject subject = adder();
    const Outcome outcome(subject, two_inputs + "t in H, nbEvents(t) <= 60 => t <a with val(60)> in I;");
    EXPECT_THAT(outcome.tests, SizeIs(1));
    EXPECT_LT(outcome.summary.prefixes, 500'000U);  // of 2^60
}

TEST(Intentions, YieldAMillionTestsFromAFewStepsOfTheModel) {
    TableSubject subject = adder();
    const Outcome outcome(subject, two_inputs + "t in H, nbEvents(t) == 20 => t <a with _> in I;", {}, false);
    EXPECT_EQ(outcome.summary.yields.at(0).positive, 1U << 20);
    EXPECT_LT(subject.steps, 100U);
}

TEST(Intentions, ReachLongTestsWithoutPassingThroughAllShorterPrefixes) {
    for (const std::string axioms : {"t in H => <set(m)> t in H;", "t in H => t <set(m)> in H;"}) {
        TableSubject subject(10);
        subject.reactions = [](Subject::State state, const Subject::Call& input) {
            return Reactions{{{}, (10 * state) + input.arguments[0]}};
        };
        const std::string text =
            "intention I; helper H; var t: formula; var m: N; T in H; t in H, nbEvents(t) == 12 => t in I;";
        Diagnostics diagnostics;
        Budget budget({.timeout = std::chrono::seconds(60)});
        const intentions::Intentions all(Source::from_text("x.satel", text + axioms), subject, {}, diagnostics);
        EXPECT_THROW(
            all.generate([](const intentions::Test&) { throw std::range_error("first"); }, budget, diagnostics),
            std::range_error);
        EXPECT_LE(subject.steps, 12U * 10);
    }
}

TEST(Intentions, UseTheModelsArithmeticWhereItDiffers) {
    TableSubject subject = adder();
    EXPECT_THAT(Outcome(subject, "m < twice(2), m - 2 == 0 => <set(m)> in I;").tests,
                ElementsAre("<set(0)>", "<set(1)>", "<set(2)>"));
    EXPECT_THAT(Outcome(subject, "k >= 0, k < 4, k - 2 == 0 => <set(k)> in I;").tests, ElementsAre("<set(2)>"));
}

TEST(Intentions, YieldAnAmbiguousFormulaOnce) {
    TableSubject subject = adder();
    const Outcome outcome(subject,
                          "T in H; <set(1)> in H; t in H, u in H => t . u in H;"
                          "t in H, nbEvents(t) <= 40 => t in I;");
    EXPECT_THAT(outcome.tests, SizeIs(41));
}

TEST(Intentions, BoundNumbersThroughArithmeticAndEquations) {
    TableSubject subject = adder();
    EXPECT_THAT(Outcome(subject, "2 * m + n == 4 => <set(m)> <set(n)> in I;").tests,
                ElementsAre("<set(0)> <set(4)>", "<set(1)> <set(2)>", "<set(2)> <set(0)>"));
    EXPECT_THAT(Outcome(subject, "m == 3 or m == 10, n == twice(m) => <set(n)> <a with val(k)> in I;").tests,
                ElementsAre("<set(6)> <a with val(6)>", "<set(20)> <a with val(20)>"));
    EXPECT_THAT(Outcome(subject, "k < 2 => <set(k)> in I;").tests, ElementsAre("<set(0)>", "<set(1)>"));
}

TEST(Intentions, FreeFormulasLeaveOutIdleOperators) {
    TableSubject subject(0);
    subject.reactions = [](Subject::State, const Subject::Call&) { return Reactions{{}}; };
    EXPECT_THAT(Outcome(subject, "nbEvents(t) <= 1 => t in I;").tests, ElementsAre("T", "<a>", "not <a with x>"));
    EXPECT_THAT(Outcome(subject, "nbEvents(t) == 2, positive(t) => t in I;").tests,
                ElementsAre("<a> <a>", "<a> and <a>"));
}

TEST(Intentions, UniformityKeepsTheFirstValueThatGivesATest) {
    TableSubject subject = adder();
    const std::string axiom = "uniformity(m), n > 6 => <set(m)> <a with val(n)> in I;";
    EXPECT_THAT(Outcome(subject, axiom).tests, ElementsAre("<set(7)> <a with val(7)>"));
    const std::vector<std::string> seeded = Outcome(subject, axiom, {.seed = 5}).tests;
    EXPECT_THAT(seeded, ElementsAre(::testing::Ne("<set(7)> <a with val(7)>")));
    EXPECT_EQ(Outcome(subject, axiom, {.seed = 5}).tests, seeded);
}

TEST(Intentions, UniformityHoldsThroughARecursion) {
    TableSubject subject = adder();
    EXPECT_THAT(Outcome(subject,
                        "T in H; uniformity(m), t in H => <set(m)> t in H;"
                        "t in H, nbEvents(t) == 3 => t <a with val(12)> in I;")
                    .tests,
                ElementsAre("<set(4)> <set(4)> <set(4)> <a with val(12)>"));
    EXPECT_THAT(
        Outcome(subject, two_inputs + "uniformity(t), t in H, nbEvents(t) < 50 => t <a with val(2)> in I;").tests,
        ElementsAre("<set(1)> <set(1)> <a with val(2)>"));
}

TEST(Intentions, SubuniformityKeepsAValueForEachWayOfTheAxiomsEvents) {
    TableSubject subject = adder();
    subject.way = [](Subject::State sum, const Subject::Call& input) {
        return input.event == 1 ? input.arguments[0] > zero + 2 : sum >= 500;
    };
    EXPECT_THAT(Outcome(subject, "subuniformity(m) => <set(m)> in I;").tests, ElementsAre("<set(0)>", "<set(3)>"));
    EXPECT_THAT(Outcome(subject, "subuniformity(m) => <set(m)> <a with _> in I;").tests,
                ElementsAre("<set(0)> <a with val(0)>", "<set(3)> <a with val(3)>", "<set(500)> <a with val(500)>"));
    EXPECT_THAT(
        Outcome(subject, "T in H; subuniformity(m), t in H => <set(m)> t in H; t in H, nbEvents(t) == 4 => t in I;")
            .tests,
        SizeIs(16));
}

TEST(Intentions, SubuniformityAgreesWithTryingEachPairInOrder) {
    constexpr std::size_t size = 6;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        Random random(seed);
        std::array<std::array<std::size_t, size>, size> targets{};  // `size` where the input is not taken
        std::array<std::array<std::size_t, size>, size> ways{};
        for (std::size_t cell = 0; cell < size * size; ++cell) {
            targets[cell / size][cell % size] = random.below(size + 1);
            ways[cell / size][cell % size] = random.below(3);
        }
        TableSubject subject(size);
        subject.reactions = [&](Subject::State state, const Subject::Call& input) {
            const std::size_t target = targets[state][input.arguments[0] - zero];
            return target == size ? Reactions{} : Reactions{{{}, target}};
        };
        subject.way = [&](Subject::State state, const Subject::Call& input) {
            return ways[state][input.arguments[0] - zero];
        };

        std::vector<std::string> expected;
        std::set<std::pair<std::size_t, std::size_t>> seen;
        for (std::size_t pair = 0; pair < size * size; ++pair) {
            const std::size_t m = pair / size;
            const std::size_t n = pair % size;
            const std::size_t middle = targets[0][m];
            if (m != n && middle < size && targets[middle][n] < size &&
                seen.emplace(ways[0][m], ways[middle][n]).second) {
                expected.push_back(fmt::format("<set({})> <set({})>", m, n));
            }
        }
        EXPECT_EQ(Outcome(subject, "subuniformity(m, n), m != n => <set(m)> <set(n)> in I;").tests, expected) << seed;
    }
}

}  // namespace
}  // namespace lockstep::test
