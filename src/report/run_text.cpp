#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "lts/pilot.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

std::string rule_line(const lts::Move& move, const lts::Signature& signature) {
    const bool placed = move.rule != lts::no_rule && signature.rules[move.rule].location;
    return placed ? fmt::format("line {}", signature.rules[move.rule].location.position().line) : "";
}

/// With several regions most states stay, so only the others are told.
std::string movement(const std::vector<std::string>& before, const std::vector<std::string>& after) {
    const auto without = [](std::vector<std::string> states, const std::vector<std::string>& others) {
        const std::set<std::string> known(others.begin(), others.end());
        std::erase_if(states, [&](const std::string& state) { return known.contains(state); });
        return states;
    };
    const std::vector<std::string> entered = without(after, before);
    return fmt::format("{} {}", entered.empty() ? "leaves" : "enters",
                       fmt::join(entered.empty() ? without(before, after) : entered, " and "));
}

/// What a step changes, or else what goes wrong in it.
std::string effect(lts::StateView from, const lts::Move& move, const lts::System& system) {
    if (lts::has_failed(system, move.target)) {
        const std::optional<Diagnostic> fault = system.fault(from, move.label);
        const std::string place =
            fault && fault->location ? fmt::format(" on line {}", fault->location.position().line) : "";
        return fault ? fmt::format("error{}: {}", place, printable(fault->message)) : "";
    }
    const lts::Picture before = system.picture(from);
    const lts::Picture after = system.picture(move.target);
    std::vector<std::string> changed;
    for (std::size_t i = 0; const auto& [name, value] : after.values) {
        const bool is_configuration = i == 0 && after.configuration && after.configuration->size() > 1;
        if (before.values[i++].second != value) {
            changed.push_back(is_configuration ? movement(*before.configuration, *after.configuration)
                                               : fmt::format("{} = {}", name, value));
        }
    }
    return printable(fmt::format("{}", fmt::join(changed, ", ")));
}

struct RunRow {
    std::size_t number = 0;
    lts::Label label;
    std::string rule;
    std::string detail;
    bool starts_loop = false;
};

std::string run_table(std::span<const RunRow> rows, const Style& style) {
    std::size_t label_width = 0;
    std::size_t rule_width = 0;
    for (const RunRow& row : rows) {
        label_width = std::max(label_width, count_characters(row.label.text));
        rule_width = std::max(rule_width, row.rule.size());
    }
    std::string text;
    for (const RunRow& row : rows) {
        const std::string shown = printable(row.label.text);
        text += row.starts_loop ? "  and then for ever:\n" : "";
        text +=
            fmt::format("{:5}  {}{:{}}  {}{:{}}  {}", row.number,
                        row.label.direction == lts::Direction::input ? style.bold(shown) : shown, "",
                        label_width - count_characters(row.label.text), row.rule.empty() ? "" : style.faint(row.rule),
                        "", rule_width - row.rule.size(), row.detail);
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

}  // namespace

std::string describe(const explore::Extent& extent) {
    if (!extent.states) {
        return extent.stopped ? "stopped " + *extent.stopped : "";
    }
    const std::string size = counted(*extent.states, "state") +
                             (extent.transitions ? ", " + counted(*extent.transitions, "transition") : "");
    if (extent.stopped) {
        return fmt::format("stopped {}, after {}", *extent.stopped, size);
    }
    return extent.complete ? size : "decided after " + size;
}

std::string describe_steps(const lts::Run& run, std::size_t first, const lts::System& system, const Style& style,
                           std::optional<std::size_t> loop) {
    const lts::Signature& signature = system.signature();
    std::vector<RunRow> rows;
    for (std::size_t step = first, end = first; step < run.moves.size(); step = end) {
        const lts::LabelId id = run.moves[end++].label;
        lts::Label label = signature.labels[id];
        if (const auto tick = signature.traits.tick; tick && lts::elapsed_in(label.text) == tick) {
            while (end < run.moves.size() && run.moves[end].label == id && end != loop &&
                   end - step < UINT64_MAX / *tick) {
                ++end;
            }
            label.text = fmt::format("elapse({})", (end - step) * *tick);
        }
        const lts::Move& move = run.moves[end - 1];
        rows.push_back({step + 1, std::move(label), rule_line(move, signature), effect(run.after(step), move, system),
                        step == loop});
    }
    return run_table(rows, style);
}

std::string describe_state(lts::StateView state, const lts::System& system) {
    std::string text;
    for (const auto& [name, value] : system.picture(state).values) {
        text += fmt::format("  {} = {}\n", printable(name), printable(value));
    }
    return text;
}

std::string describe_choices(lts::StateView state, std::span<const lts::Move> choices, const lts::System& system,
                             const Style& style) {
    if (choices.empty()) {
        return lts::has_failed(system, state) ? style.bad("Error") + ": the machine has stopped.\n"
                                              : style.bad("Deadlock") + ": no step is possible.\n";
    }
    std::map<lts::LabelId, std::size_t> uses;
    std::ranges::for_each(choices, [&](const lts::Move& move) { ++uses[move.label]; });
    std::vector<RunRow> rows;
    rows.reserve(choices.size());
    for (const lts::Move& move : choices) {
        const lts::Label& label = system.signature().labels[move.label];
        const bool says_little = uses[move.label] > 1 || label.direction == lts::Direction::internal;
        rows.push_back({rows.size() + 1, label, rule_line(move, system.signature()),
                        says_little && lts::is_machine(system) ? effect(state, move, system) : ""});
    }
    return "Choices:\n" + run_table(rows, style);
}

}  // namespace lockstep::report
