#include "report/motion/check_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "motion/language/words.hpp"
#include "report/fields.hpp"
#include "report/junit.hpp"
#include "report/motion/witness_text.hpp"
#include "report/replay_line.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

using motion::Model;
using motion::Numbers;
using motion::Pattern;
using motion::Result;

std::string_view pattern_name(Pattern pattern) { return motion::pattern_names[static_cast<std::size_t>(pattern)]; }

Numbers blamed_in(std::span<const Result> results) {
    Numbers all;
    for (const Result& result : results) {
        for (const motion::Witness& witness : result.witnesses) {
            std::ranges::copy_if(witness.restrictions, std::back_inserter(all),
                                 [&](std::size_t /*restriction*/) { return result.verdict == Verdict::fail; });
        }
    }
    return motion::as_set(std::move(all));
}

std::string tally(const std::vector<Result>& results, std::optional<Pattern> pattern, Verdict& verdict) {
    std::vector<std::string> parts;
    verdict = Verdict::pass;
    for (const auto& [kind, word] : {std::pair{Verdict::pass, "passed"}, std::pair{Verdict::inconclusive, "undecided"},
                                     std::pair{Verdict::fail, "failed"}}) {
        const std::size_t count = std::ranges::count_if(results, [&, wanted = kind](const Result& result) {
            return result.verdict == wanted && pattern.value_or(result.pattern) == result.pattern;
        });
        if (count > 0) {
            parts.push_back(fmt::format("{} {}", format_count(count), word));
            verdict = kind;
        }
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string file_name(const motion::Violation& violation, std::size_t number) {
    return fmt::format("{}-{}", number + 1, pattern_name(violation.pattern));
}

std::string summary_of(const MotionCheckReport& report, const Style& style) {
    std::string text;
    Verdict verdict{};
    for (std::size_t number = 0; number < static_cast<std::size_t>(Pattern::own); ++number) {
        if (const std::string counts = tally(report.findings.results, static_cast<Pattern>(number), verdict);
            !counts.empty()) {
            text += fmt::format("{}  {}  {}\n", style.verdict(verdict), motion::pattern_names[number],
                                style.faint("(" + counts + ")"));
        }
    }
    for (const Result& result : report.findings.results) {
        const std::string note = remark_on(result, report.model);
        if (result.pattern == Pattern::own || (!note.empty() && !result.reason.starts_with("stopped"))) {
            text += fmt::format("{}  {}{}\n", style.verdict(result.verdict), printable(name_of(result, report.model)),
                                note.empty() ? "" : style.faint("  (" + note + ")"));
        }
    }
    const std::size_t blamed = blamed_in(report.findings.results).size();
    const std::string counts = tally(report.findings.results, std::nullopt, verdict);
    return text + fmt::format("\n{}: {}{}{}\n", style.verdict(report.findings.verdict()),
                              counts.empty() ? "nothing to check" : counts,
                              blamed > 0 ? "; " + counted(blamed, "restriction") + " to blame" : "",
                              report.findings.stopped ? "; stopped " + *report.findings.stopped : "");
}

}  // namespace

std::string remark_on(const Result& result, const Model& model) {
    if (!result.reason.empty() || result.is_expected_to_fail) {
        return !result.reason.empty() ? (result.witnesses.empty() ? "" : "more may be to blame: ") + result.reason
               : result.verdict == Verdict::pass ? "it fails, as expected"
                                                 : "it holds, but was expected to fail";
    }
    const bool is_goal = result.pattern == Pattern::own && model.properties[result.property].is_goal;
    return is_goal && result.witnesses.empty() ? "no run has it" : "";
}

std::string MotionCheckReport::text(const Style& style) const {
    std::string text;
    const Numbers* culprits = nullptr;
    for (std::size_t number = 0; const motion::Violation& violation : violations) {
        const motion::Witness& witness = *violation.witness;
        if (culprits == nullptr || *culprits != witness.restrictions) {
            culprits = &witness.restrictions;
            text += style.bold(listed(restriction_names(*culprits, model), "with")) + "\n";
        }
        Diagnostic diagnostic = violation.diagnostic;
        const std::string hint = std::exchange(diagnostic.hint, {});
        text += describe(diagnostic, style) + describe(witness, violation.pattern, violation.targets.front(), model);
        text += hint.empty() ? "" : "  hint: " + hint + "\n";
        text +=
            replay_line(replay(inputs_of(witness, violation.targets.front(), model), file_name(violation, number++))) +
            "\n";
    }
    for (const Result& result : findings.results) {
        if (result.pattern == Pattern::own && result.verdict == Verdict::fail && !result.witnesses.empty()) {
            const motion::Property& property = model.properties[result.property];
            const motion::Witness& witness = result.witnesses.front();
            text += describe(Diagnostic{Severity::warning, property.location ? property.location.source->name() : "",
                                        property.location, "the property " + in_quotes(property.name) + " is violated"},
                             style);
            text += describe(witness, Pattern::own, {}, model);
            text += replay_line(replay(inputs_of(witness, result.target, model),
                                       fmt::format("property-{}", result.property + 1))) +
                    "\n";
        }
    }
    return text + summary_of(*this, style);
}

Json MotionCheckReport::json() const {
    std::vector<Json> results;
    for (const Result& result : findings.results) {
        Json& json = results.emplace_back();
        json.text("name", name_of(result, model)).text("verdict", name_of(result.verdict));
        json.text("pattern", pattern_name(result.pattern)).null("object").null("movement").null("witness");
        if (result.pattern != Pattern::own) {
            json.text("object", model.objects[result.target.object].name);
            json.text("movement", motion::movement_names[static_cast<std::size_t>(result.target.movement)]);
        }
        if (!result.witnesses.empty()) {
            json.merge(to_json(result.witnesses.front(), model));
        }
        json.texts("restrictions", restriction_names(blamed_in({&result, 1}), model));
        if (result.pattern == Pattern::own && !result.witnesses.empty()) {
            const lts::Trace inputs = inputs_of(result.witnesses.front(), result.target, model);
            json.texts("trace", inputs).text("replay", replay(inputs, fmt::format("property-{}", result.property + 1)));
        }
        if (result.is_expected_to_fail) {
            json.flag("expected_to_fail", true);
        }
        if (const std::string note = remark_on(result, model); !note.empty()) {
            json.text("reason", note);
        }
    }
    std::vector<Json> groups;
    for (const motion::Violation& violation : violations) {
        std::vector<std::string> targets;
        std::ranges::transform(violation.targets, std::back_inserter(targets),
                               [&](motion::Target one) { return spell(model, one); });
        const lts::Trace inputs = inputs_of(*violation.witness, violation.targets.front(), model);
        Json json = std::move(to_json({&violation.diagnostic, 1}).front());
        json.text("pattern", pattern_name(violation.pattern))
            .texts("targets", targets)
            .merge(to_json(*violation.witness, model));
        json.texts("trace", inputs).text("replay", replay(inputs, file_name(violation, groups.size())));
        groups.push_back(std::move(json));
    }
    Json json;
    json.objects("results", std::move(results)).objects("violations", std::move(groups));
    if (findings.stopped) {
        json.text("reason", "stopped " + *findings.stopped);
    } else if (const auto open = std::ranges::find(findings.results, Verdict::inconclusive, &Result::verdict);
               open != findings.results.end() && findings.verdict() == Verdict::inconclusive) {
        json.text("reason", undecided(name_of(*open, model), open->reason));
    }
    return json;
}

std::string MotionCheckReport::junit(double seconds) const {
    std::vector<TestCase> cases;
    for (const Result& result : findings.results) {
        TestCase& one =
            cases.emplace_back(name_of(result, model), Location(), result.verdict, remark_on(result, model));
        if (result.verdict == Verdict::fail && !result.witnesses.empty()) {
            const Numbers blamed = blamed_in({&result, 1});
            one.message =
                blamed.empty() ? "it is violated" : "to blame: " + listed(restriction_names(blamed, model), "and");
            one.location = blamed.empty() ? Location() : model.restrictions[blamed.front()].location;
            one.details = describe(result.witnesses.front(), result.pattern, result.target, model);
        }
        if (result.pattern == Pattern::own) {
            one.location = model.properties[result.property].location;
        }
    }
    return junit_suite(model.source->name(), cases, seconds);
}

}  // namespace lockstep::report
