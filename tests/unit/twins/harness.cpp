#include "harness.hpp"

#include <gtest/gtest.h>

#include "engines/engines.hpp"
#include "logic/check.hpp"
#include "notations/file_types.hpp"

namespace lockstep::twin {
namespace {

std::vector<logic::Property> load(const notations::Model& model, std::vector<std::string> texts) {
    for (std::size_t i = 0; i < texts.size(); ++i) {
        texts[i] = "property p" + std::to_string(i) + ": " + texts[i];
    }
    Diagnostics diagnostics;
    return notations::load_properties(model, {}, texts, diagnostics);
}

std::vector<logic::Result> check(const notations::Model& model, const std::vector<logic::Property>& properties,
                                 const Limits& limits) {
    Budget budget(limits);
    Diagnostics diagnostics;
    return logic::check(*model.system, *model.semantics, properties, budget, diagnostics).results;
}

std::vector<logic::Result> check_with_bdds(const notations::Model& model,
                                           const std::vector<logic::Property>& properties) {
    Budget budget;
    Diagnostics diagnostics;
    return engines::check({model.system, model.semantics, model.kernel}, properties,
                          {.engine = Engine::bdd, .slices = false}, budget, diagnostics)
        .results;
}

void expect_as_claimed(const Subject& subject, const Claim& claim, bool expected_to_fail, const logic::Result& result) {
    SCOPED_TRACE(claim.text);
    ASSERT_EQ(result.holds, std::optional(claim.holds)) << result.reason;
    ASSERT_EQ(result.verdict(), claim.holds == expected_to_fail ? Verdict::fail : Verdict::pass);
    ASSERT_NO_FATAL_FAILURE(expect_real_evidence(subject.model, result));
    if (!claim.holds) {
        claim.judge_failure(result);
    }
}

void expect_all_as_claimed(const Subject& subject, const std::vector<Claim>& claims, Random& random) {
    std::vector<std::string> texts;
    std::string listing;
    for (const Claim& claim : claims) {
        texts.push_back((random.percent(10) ? "expect fail " : "") + claim.text);
        listing += "\n" + texts.back();
    }
    SCOPED_TRACE(subject.text + listing);
    std::vector<logic::Property> properties;
    std::vector<logic::Result> results;
    ASSERT_NO_THROW(properties = load(subject.model, texts));
    ASSERT_NO_THROW(results = check(subject.model, properties, {}));
    ASSERT_EQ(results.size(), claims.size());
    for (std::size_t i = 0; i < claims.size(); ++i) {
        expect_as_claimed(subject, claims[i], texts[i] != claims[i].text, results[i]);
    }
    if (subject.model.kernel) {
        SCOPED_TRACE("with BDDs");
        ASSERT_NO_THROW(results = check_with_bdds(subject.model, properties));
        for (std::size_t i = 0; i < claims.size(); ++i) {
            expect_as_claimed(subject, claims[i], texts[i] != claims[i].text, results.at(i));
        }
    }
}

}  // namespace

std::vector<logic::Result> results_of(const notations::Model& model, const std::vector<std::string>& texts,
                                      const Limits& limits) {
    return check(model, load(model, texts), limits);
}

void expect_real_evidence(const notations::Model& model, const logic::Result& result) {
    if (!result.run) {
        ASSERT_NE(result.holds, std::optional(false)) << "a failure has no run";
        ASSERT_FALSE(result.loop);
        return;
    }
    const lts::Run& run = *result.run;
    ASSERT_EQ(run.initial, model.semantics->initial());
    lts::Walker walker(*model.semantics);
    for (std::size_t i = 0; i < run.moves.size(); ++i) {
        const auto is_taken = [&](const lts::Move& move) {
            return move.label == run.moves[i].label && move.target == run.moves[i].target;
        };
        ASSERT_TRUE(std::ranges::any_of(walker.moves(run.after(i)), is_taken)) << "move " << i << " is not a step";
    }
    if (result.loop) {
        ASSERT_LE(*result.loop, run.moves.size());
        ASSERT_EQ(run.after(*result.loop), run.last()) << "the loop does not close";
        ASSERT_EQ(*result.loop == run.moves.size(), walker.moves(run.last()).empty())
            << "a loop is empty exactly at a deadlock";
    }
}

void expect_twins_agree(std::size_t count, const DrawSubject& draw_subject, const DrawClaim& draw_claim) {
    std::size_t made = 0;
    std::size_t held = 0;
    for (std::uint64_t seed = 0; seed < count; ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Random random(seed);
        const Subject subject = draw_subject(random);
        std::vector<Claim> claims(random.between(1, 7));
        for (Claim& claim : claims) {
            claim = draw_claim(subject, random);
            held += claim.holds ? 1 : 0;
        }
        made += claims.size();
        expect_all_as_claimed(subject, claims, random);
        if (testing::Test::HasFailure()) {
            return;
        }
    }
    EXPECT_GT(held, made / 8);
    EXPECT_GT(made - held, made / 8);
}

void expect_finite_trace(const logic::Result& result, std::optional<std::size_t> moves) {
    EXPECT_EQ(std::optional(result.run->moves.size()), moves);
    EXPECT_EQ(result.loop.value_or(result.run->moves.size()), result.run->moves.size());
    EXPECT_FALSE(result.branches);
}

}  // namespace lockstep::twin
