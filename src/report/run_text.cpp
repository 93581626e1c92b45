#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/text.hpp"

namespace lockstep::report {
namespace {

std::string rule_line(const lts::Move& move, const lts::Signature& signature) {
    const bool placed = move.rule != lts::no_rule && signature.rules[move.rule].location;
    return placed ? fmt::format("line {}", signature.rules[move.rule].location.position().line) : "";
}

std::string changes(lts::StateView from, lts::StateView to, const lts::System& system) {
    const std::vector<data::Value> before = system.values(from);
    const std::vector<data::Value> after = system.values(to);
    std::vector<std::string> changed;
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (before[i] != after[i]) {
            const data::Variable& variable = system.signature().variables[i];
            changed.push_back(fmt::format("{} = {}", variable.name, variable.type->spell(after[i])));
        }
    }
    return fmt::format("{}", fmt::join(changed, ", "));
}

/// A numbered row for each move, in columns; `detail(i)` ends the row of move i.
std::string table(std::span<const lts::Move> moves, std::size_t first_number, const lts::Signature& signature,
                  const Style& style, const std::function<std::string(std::size_t)>& detail) {
    std::size_t label_width = 0;
    std::size_t rule_width = 0;
    for (const lts::Move& move : moves) {
        label_width = std::max(label_width, count_characters(signature.labels[move.label].text));
        rule_width = std::max(rule_width, rule_line(move, signature).size());
    }
    std::string text;
    for (std::size_t i = 0; i < moves.size(); ++i) {
        const lts::Label& label = signature.labels[moves[i].label];
        const std::string shown = printable(label.text);
        const std::string rule = rule_line(moves[i], signature);
        text += fmt::format("{:5}  {}{:{}}  {}{:{}}  {}", first_number + i,
                            label.direction == lts::Direction::input ? style.bold(shown) : shown, "",
                            label_width - count_characters(label.text), rule.empty() ? "" : style.faint(rule), "",
                            rule_width - rule.size(), detail(i));
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

}  // namespace

std::string describe(const explore::Extent& extent) {
    const std::string size = counted(extent.states, "state") + ", " + counted(extent.transitions, "transition");
    if (extent.stopped) {
        return fmt::format("stopped {}, after {}", *extent.stopped, size);
    }
    return extent.complete ? size : "decided after " + size;
}

std::string describe_steps(const lts::Run& run, std::size_t first, const lts::System& system, const Style& style,
                           std::optional<std::size_t> loop) {
    std::string text =
        table(std::span(run.moves).subspan(first), first + 1, system.signature(), style,
              [&](std::size_t i) { return changes(run.after(first + i), run.after(first + i + 1), system); });
    if (loop && *loop < run.moves.size()) {
        std::size_t row = 0;
        for (std::size_t step = first; step < *loop; ++step) {
            row = text.find('\n', row) + 1;
        }
        text.insert(row, "  and then for ever:\n");
    }
    return text;
}

std::string describe_state(lts::StateView state, const lts::System& system) {
    const std::vector<data::Value> values = system.values(state);
    std::string text;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const data::Variable& variable = system.signature().variables[i];
        text += fmt::format("  {} = {}\n", variable.name, variable.type->spell(values[i]));
    }
    return text;
}

std::string describe_choices(std::span<const lts::Move> choices, const lts::System& system, const Style& style) {
    if (choices.empty()) {
        return style.bad("Deadlock") + ": no step is possible.\n";
    }
    return "Choices:\n" + table(choices, 1, system.signature(), style, [](std::size_t) { return std::string(); });
}

}  // namespace lockstep::report
