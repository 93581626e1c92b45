#include "report/comparison_report.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "report/fields.hpp"
#include "report/replay_line.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

using equivalence::left;
using equivalence::right;
using equivalence::TraceDifference;
using Ending = TraceDifference::Ending;

constexpr std::array<const char*, 2> side_names{"left", "right"};
constexpr std::string_view doubt = "that may depend on conditions that are unknown";

/// What was seen at rest after this many labels.
std::string facts_after(const TraceDifference& difference, std::size_t labels) {
    std::vector<std::string> facts;
    for (const TraceDifference::Observation& observation : difference.observations) {
        if (observation.after == labels) {
            facts.push_back(observation.fact.starts_with("in ") ? observation.fact : "with " + observation.fact);
        }
    }
    return printable(fmt::format("{}", fmt::join(facts, " and ")));
}

std::string steps_of(const TraceDifference& difference) {
    std::string text;
    for (std::size_t i = 0; i <= difference.trace.size(); ++i) {
        const bool is_ending = i == difference.trace.size() && difference.ending == Ending::rest;
        if (const std::string facts = facts_after(difference, i); !facts.empty() && !is_ending) {
            text += fmt::format("       (at rest {})\n", facts);
        }
        if (i < difference.trace.size()) {
            text += fmt::format("{:5}  {}\n", i + 1, printable(difference.trace[i]));
        }
    }
    return text;
}

std::string ending_of(const TraceDifference& difference, const std::string& able, const std::string& other) {
    const std::string then = difference.trace.empty() ? "At the start" : "Then";
    if (difference.ending == Ending::rest) {
        return fmt::format("{} {} can be at rest {}, and {} cannot.", then, able,
                           facts_after(difference, difference.trace.size()), other);
    }
    if (difference.ending == Ending::divergence) {
        return fmt::format("{} {} can take internal steps for ever, and {} cannot.", then, able, other);
    }
    if (difference.ending == Ending::refusal) {
        return fmt::format(
            "{} {} can come to rest{}, and {} cannot.", then, able,
            difference.refused.empty() ? "" : " and refuse " + printable(listed(difference.refused, "and")), other);
    }
    return fmt::format("{} can {}, where {} allows {}.", able,
                       difference.trace.back() == "delta" ? "stay silent" : "take the last step", other,
                       difference.allowed.empty() ? "nothing" : printable(listed(difference.allowed, "or")));
}

std::string shortened(const std::string& formula) {
    const std::string_view shown = first_characters(formula, 2000);
    return printable(shown) + (shown.size() < formula.size() ? " ... (--save-formula FILE writes all of it)" : "");
}

}  // namespace

std::string ComparisonReport::summary() const {
    const char* const verb = equivalence::is_equivalence(relation)
                                 ? (comparison.holds ? "is equivalent to" : "is not equivalent to")
                                 : (comparison.holds ? "refines" : "does not refine");
    return fmt::format("{} {} {} by {}{}", printable(sides[left].name), verb, printable(sides[right].name),
                       name_of(relation), comparison.is_certain ? "" : fmt::format(", but {}", doubt));
}

std::string ComparisonReport::ending() const {
    const auto& difference = comparison.difference;
    return difference ? ending_of(*difference, printable(sides[difference->side].name),
                                  printable(sides[1 - difference->side].name))
                      : "";
}

std::string ComparisonReport::text(const Style& style) const {
    const std::array names{printable(sides[left].name), printable(sides[right].name)};
    std::vector<std::string> paragraphs(1);
    for (const auto side : {left, right}) {
        if (!comparison.own_labels[side].empty()) {
            paragraphs[0] +=
                fmt::format("  Only {} has {}.\n", names[side], printable(listed(comparison.own_labels[side], "and")));
        }
    }
    paragraphs[0].insert(
        0, paragraphs[0].empty() ? "" : style.bold("The alphabets differ") + "; --hide and --rename can align them.\n");
    if (const auto& difference = comparison.difference) {
        std::string& trace =
            paragraphs.emplace_back(style.bold(comparison.is_certain ? "A shortest trace that tells them apart"
                                                                     : "A trace that may tell them apart") +
                                    "\n");
        trace += steps_of(*difference);
        trace += "  " + ending() + "\n";
        for (const auto side : {left, right}) {
            const lts::Run& run = difference->runs[side];
            const bool says_more =
                !sides[side].semantics.signature().rules.empty() || run.moves.size() > difference->trace.size();
            if (says_more && !run.moves.empty()) {
                paragraphs.push_back(fmt::format("In {}\n{}{}", style.bold(names[side]),
                                                 describe_steps(run, 0, sides[side].semantics, style),
                                                 replay_line(sides[side].replay)));
            }
        }
    }
    if (comparison.formula) {
        paragraphs.push_back(fmt::format("{} that holds in {} and fails in {}\n  {}\n", style.bold("A formula"),
                                         names[left], names[right], shortened(*comparison.formula)));
    } else if (!comparison.why_no_formula.empty()) {
        paragraphs.push_back(fmt::format("There is no formula to show: {}.\n", comparison.why_no_formula));
    }
    paragraphs.push_back(fmt::format("{}: {}\n", style.verdict(comparison.verdict()), summary()));
    std::erase(paragraphs, "");
    return fmt::format("{}", fmt::join(paragraphs, "\n"));
}

Json ComparisonReport::json() const {
    Json json;
    json.text("relation", name_of(relation)).texts("only_left", comparison.own_labels[left]);
    json.texts("only_right", comparison.own_labels[right]).null("formula").null("trace");
    if (comparison.formula) {
        json.text("formula", *comparison.formula);
    } else if (!comparison.why_no_formula.empty()) {
        json.text("why_no_formula", comparison.why_no_formula);
    }
    if (!comparison.is_certain) {
        json.text("reason", fmt::format("the relation {}, but {}", comparison.holds ? "holds" : "fails", doubt));
    }
    if (const auto& difference = comparison.difference) {
        std::vector<Json> observations;
        for (const auto& [after, fact] : difference->observations) {
            observations.emplace_back().count("after", after).text("fact", fact);
        }
        if (!observations.empty()) {
            json.objects("observations", std::move(observations));
        }
        json.texts("trace", difference->trace).text("side", side_names[difference->side]);
        json.text("ending", std::array{"step", "refusal", "divergence", "rest"}[static_cast<int>(difference->ending)]);
        json.texts("refused", difference->refused).texts("allowed", difference->allowed);
        for (const auto side : {left, right}) {
            Json run = to_json(difference->runs[side], sides[side].semantics);
            run.text("replay", sides[side].replay);
            json.object(side_names[side], std::move(run));
        }
    }
    return json;
}

}  // namespace lockstep::report
