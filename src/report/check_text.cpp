#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "report/check_report.hpp"
#include "report/junit.hpp"
#include "report/replay_line.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

using Kind = logic::Property::Kind;

/// The values that the property's condition reads in the last state of its run.
std::string last_values(const logic::Result& result, const lts::System& semantics) {
    const std::vector<data::Value> values = semantics.values(result.run->last());
    std::map<data::Value, std::string> read;
    data::for_each_variable(result.property->condition, [&](const data::Expr& variable) {
        read[variable.value] = fmt::format("{} = {}", variable.name, variable.type->spell(values[variable.value]));
    });
    // A machine's variables for its states mean little to a user, who is told the active states instead.
    const auto is_selector = [&](const auto& entry) {
        return semantics.signature().variables[entry.first].name.ends_with(" state");
    };
    if (const auto states = semantics.picture(result.run->last()).configuration;
        states && std::erase_if(read, is_selector) > 0) {
        read[-1] = fmt::format("it is in {}", fmt::join(*states, " and "));
    }
    std::string text;
    for (const auto& [index, value] : read) {
        text += (text.empty() ? ", since " : ", ") + value;
    }
    return text;
}

/// What the end of a run shows.
std::string conclusion(const logic::Result& result, const lts::System& semantics, const std::string& graph_file) {
    const logic::Property& property = *result.property;
    const std::string here = result.run->moves.empty() ? "In the initial state" : "Here";
    if (!result.holds) {
        return fmt::format("  There is no verdict, since {}.\n", result.reason);
    }
    if (result.branches) {
        return fmt::format(
            "  {} no single path explains the rest. A part of the state space with {} and {} does; {}.\n",
            result.run->moves.empty() ? "From the start" : "From here", counted(result.branches->states(), "state"),
            counted(result.branches->transitions(), "transition"),
            graph_file.empty() ? "--save-graph FILE writes it" : "see " + printable(graph_file));
    }
    if (result.is_branching) {
        return fmt::format(
            "  {} no single path explains the rest. Only the explicit engine can write the states that do.\n",
            result.run->moves.empty() ? "From the start" : "From here");
    }
    if (property.is_implicit || (result.loop && *result.loop < result.run->moves.size())) {
        return "";
    }
    if (property.kind == Kind::always) {
        return fmt::format("  {} the condition is false{}.\n", here, last_values(result, semantics));
    }
    if (lts::Walker(semantics).moves(result.run->last()).empty()) {
        return fmt::format("  {} no step is possible.\n", here);
    }
    if (property.kind == Kind::no_deadlock) {
        return fmt::format("  {} no input changes anything any more, and the machine has not finished.\n", here);
    }
    return *result.holds ? "" : fmt::format("  {} it is violated, whatever follows.\n", here);
}

/// The texts that are not empty, in a row.
std::string joined(std::vector<std::string> texts, std::string_view separator) {
    std::erase(texts, "");
    return fmt::format("{}", fmt::join(texts, separator));
}

using Slices = std::vector<const logic::Dropped*>;

/// Who answered, unless it was an explicit search of the whole model. Slices are numbered as they are first named.
std::string origin(const logic::Result& result, Slices& slices) {
    if (result.engine == Engine::explicit_ && !result.dropped) {
        return "";
    }
    std::string slice;
    if (result.dropped) {
        const std::size_t place = std::ranges::find(slices, result.dropped.get()) - slices.begin();
        slices.resize(std::max(slices.size(), place + 1), result.dropped.get());
        slice = fmt::format("slice {}", place + 1);
    }
    return joined({std::string(name_of(result.engine)), result.method, slice}, ", ");
}

std::string describe_slices(const Slices& slices) {
    const auto named = [](const char* noun, const std::vector<std::string>& names) {
        return names.empty()
                   ? ""
                   : fmt::format("the {}{} {}", noun, names.size() > 1 ? "s" : "", printable(listed(names, "and")));
    };
    std::string text;
    for (std::size_t number = 1; const logic::Dropped* dropped : slices) {
        const std::string what =
            joined({named("variable", dropped->variables), named("action", dropped->actions)}, "; and ");
        text += fmt::format("Slice {} keeps {} of {}.{}\n", number++, format_count(dropped->kept_bits),
                            counted(dropped->bits, "bit"), what.empty() ? "" : " It drops " + what + ".");
    }
    return text.empty() ? text : "\n" + text;
}

std::string tally(const logic::Findings& findings) {
    std::vector<std::string> parts;
    for (const auto& [verdict, word] : {std::pair{Verdict::pass, "passed"}, std::pair{Verdict::fail, "failed"},
                                        std::pair{Verdict::inconclusive, "undecided"}}) {
        if (const auto count = std::ranges::count(findings.results, verdict, &logic::Result::verdict); count > 0) {
            parts.push_back(fmt::format("{} {}", count, word));
        }
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

std::string CheckReport::remark(std::size_t i) const {
    const logic::Result& result = findings.results[i];
    if (!result.holds) {
        const std::string bound =
            result.depth ? fmt::format("no run of up to {} decides it", counted(*result.depth, "step")) : "";
        return joined({bound, result.reason}, ", and ");
    }
    if (result.property->expected_to_fail) {
        return *result.holds ? "it holds, but was expected to fail" : "it fails, as expected";
    }
    if (!result.run) {
        return result.property->kind == Kind::reachable ? "no reachable state has it" : "";
    }
    const std::size_t length = result.run->moves.size();
    const std::size_t stem = result.loop.value_or(length);
    std::string steps = counted(stem, "step");
    if (result.loop) {
        steps += stem == length ? " and a deadlock" : " and a loop of " + format_count(length - stem);
    }
    steps += result.reason.empty() ? "" : "; " + result.reason;
    if (*result.holds) {
        return (result.property->kind == Kind::reachable ? "reached in " : "shown by ") + steps;
    }
    return result.is_branching && length == 0 ? "" : "after " + steps;
}

std::string CheckReport::ending(std::size_t i) const {
    return conclusion(findings.results[i], semantics, handovers[i].graph);
}

std::string CheckReport::evidence(std::size_t i, const Style& style) const {
    const logic::Result& result = findings.results[i];
    const logic::Property& property = *result.property;
    std::string text = fmt::format("{} {}",
                                   !result.holds   ? "Possible run for"
                                   : *result.holds ? "Witness of"
                                                   : "Counterexample to",
                                   style.bold(property.name));
    if (property.location) {
        text += fmt::format(" ({}:{})", printable(property.location.source->name()), property.location.position().line);
    }
    text += property.name == property.text ? "\n" : "\n  " + property.text + "\n";
    text += describe_steps(*result.run, 0, semantics, style, result.loop);
    text += ending(i);
    return result.is_branching && result.run->moves.empty() ? text : text + replay_line(handovers[i].replay);
}

std::string CheckReport::text(const Style& style) const {
    std::string summary;
    std::string details;
    Slices slices;
    for (std::size_t i = 0; i < findings.results.size(); ++i) {
        const logic::Result& result = findings.results[i];
        const std::string note = joined({remark(i), origin(result, slices)}, "; ");
        summary += fmt::format("{}  {}{}\n", style.verdict(result.verdict()), result.property->name,
                               note.empty() ? "" : style.faint("  (" + note + ")"));
        if (result.verdict() != Verdict::pass && result.run) {
            details += "\n" + evidence(i, style);
        }
    }
    return fmt::format("{}{}{}\n{}: {}\n", summary, describe_slices(slices), details, style.verdict(findings.verdict()),
                       joined({tally(findings), describe(findings.extent)}, "; "));
}

std::string CheckReport::junit(double seconds) const {
    std::vector<TestCase> cases;
    for (std::size_t i = 0; i < findings.results.size(); ++i) {
        const logic::Result& result = findings.results[i];
        const std::string message = !remark(i).empty() ? remark(i)
                                    : result.holds     ? "it does not hold"
                                                       : describe(findings.extent);
        cases.push_back({result.property->name, result.property->location, result.verdict(), message,
                         result.run ? evidence(i, {}) : result.property->text});
    }
    return junit_suite(model, cases, seconds);
}

}  // namespace lockstep::report
