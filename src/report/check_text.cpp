#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

using Kind = logic::Property::Kind;

std::string remark(const logic::Result& result) {
    const std::string steps = result.run ? counted(result.run->moves.size(), "step") : "";
    if (result.property->kind == Kind::reachable) {
        return result.run ? "reached in " + steps : result.verdict == Verdict::fail ? "no reachable state has it" : "";
    }
    return result.run ? "after " + steps : "";
}

/// The values that the property's condition reads in the last state of its run.
std::string last_values(const logic::Result& result, const lts::System& semantics) {
    const std::vector<data::Value> values = semantics.values(result.run->last());
    std::map<data::Value, std::string> read;
    data::for_each_variable(result.property->condition, [&](const data::Expr& variable) {
        read[variable.value] = fmt::format("{} = {}", variable.name, variable.type->spell(values[variable.value]));
    });
    std::string text;
    for (const auto& [index, value] : read) {
        text += (text.empty() ? ", since " : ", ") + value;
    }
    return text;
}

std::string counterexample(const logic::Result& result, const lts::System& semantics, const std::string& command,
                           const Style& style) {
    const logic::Property& property = *result.property;
    std::string text = fmt::format("\nCounterexample to {}", style.bold(property.name));
    if (property.location) {
        text += fmt::format(" ({}:{})", printable(property.location.source->name()), property.location.position().line);
    }
    text += property.name == property.text ? "\n" : "\n  " + property.text + "\n";
    text += describe_steps(*result.run, 0, semantics, style);
    const char* const where = result.run->moves.empty() ? "In the initial state" : "Here";
    text += property.kind == Kind::no_deadlock
                ? fmt::format("  {} no step is possible.\n", where)
                : fmt::format("  {} the condition is false{}.\n", where, last_values(result, semantics));
    return text + "  Replay: " + command + "\n";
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

std::string describe(const explore::Extent& extent) {
    const std::string size = counted(extent.states, "state") + ", " + counted(extent.transitions, "transition");
    if (extent.stopped) {
        return fmt::format("stopped {}, after {}", *extent.stopped, size);
    }
    return extent.complete ? size : "decided after " + size;
}

std::string describe(const logic::Findings& findings, const lts::System& semantics,
                     std::span<const std::string> replay_commands, const Style& style) {
    std::string text;
    for (const logic::Result& result : findings.results) {
        const std::string note = remark(result);
        text += fmt::format("{}  {}{}\n", style.verdict(result.verdict), result.property->name,
                            note.empty() ? "" : style.faint("  (" + note + ")"));
    }
    for (std::size_t i = 0; i < findings.results.size(); ++i) {
        if (findings.results[i].verdict == Verdict::fail && findings.results[i].run) {
            text += counterexample(findings.results[i], semantics, replay_commands[i], style);
        }
    }
    return text +
           fmt::format("\n{}: {}; {}\n", style.verdict(findings.verdict()), tally(findings), describe(findings.extent));
}

}  // namespace lockstep::report
