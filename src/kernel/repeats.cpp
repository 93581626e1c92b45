#include "kernel/repeats.hpp"

#include <algorithm>
#include <map>

#include "base/budget.hpp"

namespace lockstep::kernel {
namespace {

using data::Op;
using data::Value;

/// What a body does to a variable.
struct Change {
    enum class Kind : std::uint8_t { adds, sets, unknown };

    Kind kind = Kind::adds;
    Value value = 0;
};

struct Summary {
    std::map<Value, Value> tested;  // the values that the guard asks of variables
    std::map<Value, Change> changes;
    bool chooses = false;
};

void add_tests(const data::Expr& guard, std::map<Value, Value>& tested) {
    const std::vector<data::Expr>& parts = guard.operands;
    if (guard.op == Op::conjunction) {
        std::ranges::for_each(parts, [&](const data::Expr& part) { add_tests(part, tested); });
    } else if (guard.op == Op::variable) {
        tested[guard.value] = 1;
    } else if (guard.op == Op::negation && parts[0].op == Op::variable) {
        tested[parts[0].value] = 0;
    } else if (guard.op == Op::equal && parts[0].op == Op::variable && parts[1].op == Op::constant) {
        tested[parts[0].value] = parts[1].value;
    }
}

Change change_by(const Assign& assign, bool is_first) {
    const data::Expr& value = assign.value;
    if (value.op == Op::constant) {
        return {Change::Kind::sets, value.value};
    }
    const bool counts = is_first && (value.op == Op::add || value.op == Op::subtract) &&
                        value.operands[0].op == Op::variable && value.operands[1].op == Op::constant &&
                        value.operands[0].value == static_cast<Value>(assign.variable);
    return counts ? Change{Change::Kind::adds, value.operands[1].value * (value.op == Op::add ? 1 : -1)}
                  : Change{Change::Kind::unknown};
}

Summary summary_of(const Command& command) {
    Summary summary;
    add_tests(command.guard, summary.tested);
    const std::less<> is_before;
    for_each_statement(command.body, [&](const Statement& statement) {
        summary.chooses = summary.chooses || std::holds_alternative<Choose>(statement);
        if (const auto* assign = std::get_if<Assign>(&statement)) {
            const bool is_sure =
                !is_before(&statement, command.body.data()) && !is_before(&command.body.back(), &statement);
            const auto [entry, is_first] = summary.changes.try_emplace(static_cast<Value>(assign->variable));
            entry->second = is_sure ? change_by(*assign, is_first) : Change{Change::Kind::unknown};
        }
    });
    return summary;
}

/// Whether something that `a` tests or changes tells the two apart.
bool tells_apart(const Summary& a, const Summary& b) {
    const auto excludes = [&](const auto& test) {
        const auto other = b.tested.find(test.first);
        return other != b.tested.end() && other->second != test.second;
    };
    const auto outcome = [&](const Summary& one, Value variable) {
        const auto found = one.changes.find(variable);
        const Change change = found == one.changes.end() ? Change() : found->second;
        for (const Summary* either : {&a, &b}) {
            if (change.kind == Change::Kind::adds && either->tested.contains(variable)) {
                return Change{Change::Kind::sets, either->tested.at(variable) + change.value};
            }
        }
        return change;
    };
    const auto differs = [&](const auto& entry) {
        const Change ours = outcome(a, entry.first);
        const Change theirs = outcome(b, entry.first);
        return ours.kind != Change::Kind::unknown && ours.kind == theirs.kind && ours.value != theirs.value;
    };
    return std::ranges::any_of(a.tested, excludes) || std::ranges::any_of(a.changes, differs);
}

}  // namespace

std::vector<bool> may_repeat(const Model& model) {
    constexpr std::size_t most_compared = 1000;

    // Commands can only share a label if they agree on the arguments that are constants in all of that action.
    std::map<std::size_t, std::size_t> constant_arguments;
    for (const Command& command : model.commands) {
        const auto open = std::ranges::find(command.arguments, Op::local, &data::Expr::op);
        std::size_t& count = constant_arguments.try_emplace(command.action, SIZE_MAX).first->second;
        count = std::min<std::size_t>(count, open - command.arguments.begin());
    }
    std::map<std::pair<std::size_t, data::Cells>, std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < model.commands.size(); ++i) {
        const Command& command = model.commands[i];
        data::Cells start(constant_arguments[command.action]);
        std::ranges::transform(std::span(command.arguments).first(start.size()), start.begin(), &data::Expr::value);
        groups[{command.action, std::move(start)}].push_back(i);
    }

    std::vector<bool> repeats(model.commands.size());
    for (const auto& [label, group] : groups) {
        std::vector<Summary> summaries;
        for (const std::size_t i : group) {
            const Summary& summary = summaries.emplace_back(summary_of(model.commands[i]));
            repeats[i] = summary.chooses || group.size() > most_compared;
            for (std::size_t j = 0; j + 1 < summaries.size() && group.size() <= most_compared; ++j) {
                checkpoint();
                if (!tells_apart(summary, summaries[j]) && !tells_apart(summaries[j], summary)) {
                    repeats[i] = true;
                    repeats[group[j]] = true;
                }
            }
        }
    }
    return repeats;
}

}  // namespace lockstep::kernel
