#include "crosscheck/motion_court.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "crosscheck/tools.hpp"
#include "motion/compare/compare.hpp"
#include "motion/generate/targets.hpp"
#include "motion/language/read.hpp"
#include "motion/language/words.hpp"
#include "motion/testing/tester.hpp"

namespace lockstep::crosscheck {
namespace {

constexpr std::uint64_t random_inputs = 1000;  // and some more for each sensor
constexpr int milliseconds_per_query = 10'000;

/// A query's name, and what a solver says to it.
struct Reply {
    std::string name;
    std::string answer;
};

std::vector<Reply> replies_of(const std::string& script, Budget& budget) {
    const Scratch scratch;
    std::vector<Reply> replies;
    std::string name;
    run_tool({"z3", fmt::format("-t:{}", milliseconds_per_query), "-smt2", std::filesystem::absolute(script)},
             scratch.path(), budget, [&](std::string_view line) {
                 if (line == "sat" || line == "unsat" || line == "unknown") {
                     replies.push_back({std::exchange(name, {}), std::string(line)});
                 } else {  // later versions keep the quotes
                     name = line.size() > 1 && line.starts_with('"') ? line.substr(1, line.size() - 2) : line;
                 }
             });
    return replies;
}

std::vector<Reply> replies_due(const motion::Model& model, Budget& budget) {
    const motion::Findings findings = motion::check(model, budget);
    if (findings.stopped) {
        throw Stopped(*findings.stopped);
    }
    std::vector<Reply> replies{{std::string(motion::assumptions_query), "sat"}};
    for (const motion::Result& result : findings.results) {
        const char* const answer = result.verdict == Verdict::inconclusive ? "unknown"
                                   : result.witnesses.empty()              ? "unsat"
                                                                           : "sat";
        replies.push_back({motion::query_name(model, result), answer});
    }
    return replies;
}

std::string describe(const motion::Coverage& coverage) {
    std::vector<std::string> parts;
    for (std::size_t sort = 0; sort < coverage.totals.size(); ++sort) {
        const auto covered =
            std::ranges::count(coverage.marks, static_cast<motion::Cover>(sort), &motion::Coverage::Mark::sort);
        parts.push_back(fmt::format("{} of {} {}", format_count(covered), format_count(coverage.totals.at(sort)),
                                    motion::goal_names.at(sort)));
    }
    return listed(parts, "and");
}

}  // namespace

generate::Artifact MotionCourt::make(generate::Target target) const { return motion::artifact_for(model_, target); }

std::optional<std::string> MotionCourt::kind_of(const std::filesystem::path& path) const {
    const std::string kind = absl::AsciiStrToLower(path.extension().string());
    return kind == ".c" || kind == ".cpp" || kind == ".smt2" || kind == ".motion" ? std::optional(kind) : std::nullopt;
}

std::string MotionCourt::kinds() const {
    return "an artifact of a .motion file is another, an .smt2 file, or the .c or .cpp files of a program";
}

Judgement MotionCourt::undecided(const std::string& why) const {
    return {settings_.skips_undecided ? std::nullopt : std::optional(Verdict::inconclusive), why};
}

std::vector<Row> MotionCourt::hear(const Exhibit& exhibit) {
    const bool is_model = exhibit.kind == ".motion";
    const std::string tool = exhibit.kind == ".smt2" ? "z3" : exhibit.kind == ".c" ? "cc" : "c++";
    Row row{exhibit.name, is_model ? "compare" : tool + (tool == "z3" ? ", check" : ", test"), is_model};

    // Only a model is read by us, so other errors in the input are those of the reference.
    decide(row, is_model ? std::vector<std::string>() : std::vector{tool}, is_model && exhibit.is_generated, [&] {
        try {
            return is_model       ? judge_model(exhibit.path)
                   : tool == "z3" ? judge_script(exhibit.path)
                                  : judge_program(exhibit);
        } catch (const motion::Undecided& reason) {
            return undecided(reason.what());
        }
    });
    return {row};
}

Judgement MotionCourt::judge_program(const Exhibit& exhibit) {
    const Scratch scratch;
    const bool is_ours = exhibit.ours != nullptr;
    build_program(exhibit.path, exhibit.kind == ".c", is_ours,
                  is_ours ? std::vector<std::string>() : std::vector<std::string>{"-lm"}, scratch, budget());
    if (!made_) {
        motion::MadeSuite made = motion::make_suite(model_, motion::Cover::all, budget());
        if (made.stopped) {
            throw Stopped(*made.stopped);
        }
        motion::Suite walks =
            motion::random_suite(model_, random_inputs + 50 * model_.sensors.size(), settings_.seed, budget());
        std::ranges::move(walks.tests, std::back_inserter(made.suite.tests));
        made_ = std::move(made);
    }
    const std::chrono::minutes patience(1);
    const motion::TestOutcome outcome = motion::test(&model_, made_->suite,
                                                     {.connection = {.command = shell_word(scratch / "program"),
                                                                     .sync = true,
                                                                     .startup = patience,
                                                                     .answer = patience}},
                                                     budget());
    if (outcome.verdict() == Verdict::inconclusive) {
        throw Stopped(outcome.stopped.value_or(""));
    }
    if (outcome.failures.empty()) {
        const std::string extent = counted(outcome.inputs, "input") + " took " + describe(made_->coverage);
        return made_->coverage.is_whole() ? Judgement{Verdict::pass, extent} : undecided("no failure, but " + extent);
    }
    const motion::Failure& failure = outcome.failures.front();
    Judgement judgement{.verdict = Verdict::fail, .detail = failure.complaint(), .log = failure.error_output};
    std::ranges::transform(failure.exchanges, std::back_inserter(judgement.trace), &motion::Exchange::input);
    return judgement;
}

Judgement MotionCourt::judge_script(const std::string& path) {
    const std::vector<Reply> due = replies_due(model_, budget());
    std::multimap<std::string, std::string> given;
    for (Reply& reply : replies_of(path, budget())) {
        given.emplace(std::move(reply.name), std::move(reply.answer));
    }
    std::vector<std::string> open;
    for (const auto& [name, answer] : due) {
        const auto found = given.lower_bound(name);
        if (found == given.end() || found->first != name) {
            return {.verdict = Verdict::fail, .detail = "it has no query " + in_quotes(name), .is_unusable = true};
        }
        if (answer == "unknown" || found->second == "unknown") {
            open.push_back(in_quotes(name));
        } else if (found->second != answer) {
            return {Verdict::fail, fmt::format("{} is {}, and must be {}", in_quotes(name), found->second, answer)};
        }
        given.erase(found);
    }
    return open.empty() ? Judgement{Verdict::pass, "the same " + counted(due.size(), "answer")}
                        : undecided("Z3 did not decide " + listed(open, "and"));
}

Judgement MotionCourt::judge_model(const std::string& path) {
    Diagnostics unheard;
    const motion::Model other = motion::read_model(Source::from_file(path), unheard);
    const motion::Comparison comparison = motion::compare(model_, other, budget(), unheard);
    if (!comparison.difference) {
        budget().poll();
        return comparison.reason.empty() ? Judgement{Verdict::pass, "the same speeds on every run"}
                                         : undecided(comparison.reason);
    }
    const motion::Difference& difference = *comparison.difference;
    return {Verdict::fail,
            fmt::format("expected a speed of {}, but got {}", motion::spell(difference.sides[0].output),
                        motion::spell(difference.sides[1].output)),
            motion::labels_of(comparison.both, difference.run, difference.target,
                              {motion::nearest_double(difference.request), 0, 0})};
}

}  // namespace lockstep::crosscheck
