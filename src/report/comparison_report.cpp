#include "report/comparison_report.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "report/fields.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

using equivalence::left;
using equivalence::right;
using equivalence::TraceDifference;
using Ending = TraceDifference::Ending;

constexpr std::array<const char*, 2> side_names{"left", "right"};

std::string ending_of(const TraceDifference& difference, const std::string& able, const std::string& other) {
    const std::string then = difference.trace.empty() ? "At the start" : "Then";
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
        std::string& trace = paragraphs.emplace_back(style.bold("A shortest trace that tells them apart") + "\n");
        for (std::size_t i = 0; i < difference->trace.size(); ++i) {
            trace += fmt::format("{:5}  {}\n", i + 1, printable(difference->trace[i]));
        }
        trace += "  " + ending_of(*difference, names[difference->side], names[1 - difference->side]) + "\n";
        for (const auto side : {left, right}) {
            const lts::Run& run = difference->runs[side];
            const bool says_more =
                !sides[side].semantics.signature().rules.empty() || run.moves.size() > difference->trace.size();
            if (says_more && !run.moves.empty()) {
                paragraphs.push_back(fmt::format("In {}\n{}  Replay: {}\n", style.bold(names[side]),
                                                 describe_steps(run, 0, sides[side].semantics, style),
                                                 sides[side].replay));
            }
        }
    }
    if (comparison.formula) {
        paragraphs.push_back(fmt::format("{} that holds in {} and fails in {}\n  {}\n", style.bold("A formula"),
                                         names[left], names[right], shortened(*comparison.formula)));
    } else if (!comparison.why_no_formula.empty()) {
        paragraphs.push_back(fmt::format("There is no formula to show: {}.\n", comparison.why_no_formula));
    }
    const char* const verb = equivalence::is_equivalence(relation)
                                 ? (comparison.holds ? "is equivalent to" : "is not equivalent to")
                                 : (comparison.holds ? "refines" : "does not refine");
    paragraphs.push_back(fmt::format("{}: {} {} {} by {}\n",
                                     style.verdict(comparison.holds ? Verdict::pass : Verdict::fail), names[left], verb,
                                     names[right], name_of(relation)));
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
        json.text("reason", comparison.why_no_formula);
    }
    if (const auto& difference = comparison.difference) {
        json.texts("trace", difference->trace).text("side", side_names[difference->side]);
        json.text("ending", std::array{"step", "refusal", "divergence"}[static_cast<int>(difference->ending)]);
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
