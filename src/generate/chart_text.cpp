#include "generate/chart_text.hpp"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/budget.hpp"
#include "data/terms.hpp"

namespace lockstep::generate {
namespace {

using data::Expr;
using data::Op;
using machine::Action;

struct Infix {
    const char* sign;
    int level;
};

constexpr int negation_level = 4;
constexpr int tightest = 8;

const std::map<Op, Infix> infixes{{Op::implication, {" implies ", 1}},
                                  {Op::disjunction, {" or ", 2}},
                                  {Op::conjunction, {" and ", 3}},
                                  {Op::equal, {" == ", 5}},
                                  {Op::not_equal, {" != ", 5}},
                                  {Op::less, {" < ", 5}},
                                  {Op::less_equal, {" <= ", 5}},
                                  {Op::add, {" + ", 6}},
                                  {Op::subtract, {" - ", 6}},
                                  {Op::multiply, {" * ", 7}},
                                  {Op::divide, {" / ", 7}},
                                  {Op::quotient, {" / ", 7}},
                                  {Op::modulo, {" % ", 7}},
                                  {Op::remainder, {" % ", 7}}};

/// For what checking has taken apart, such as a call.
std::string as_written(const Location& location) {
    if (!location) {
        return "...";
    }
    const std::vector<std::string> words =
        absl::StrSplit(std::string(location.text()), absl::ByAnyChar(" \t\n"), absl::SkipEmpty());
    return fmt::format("{}", fmt::join(words, " "));
}

/// Whether a conditional stands for a send whose indices are not constants.
bool picks_member(const Action& conditional) {
    const std::string text = as_written(conditional.location);
    return text.starts_with("send ") || text.starts_with("raise ");
}

std::string duration(std::uint64_t ms) {
    return ms > 0 && ms % 60'000 == 0 ? fmt::format("{} min", ms / 60'000)
           : ms % 1000 == 0           ? fmt::format("{} s", ms / 1000)
                                      : fmt::format("{} ms", ms);
}

}  // namespace

ChartText::ChartText(const machine::Chart& chart) : chart_(chart) {
    for (const machine::Timer& timer : chart.timers) {
        if (chart.events[timer.event].name.find(".after#") != std::string::npos) {
            delays_[timer.event] = timer.delay;
        }
    }
    for (data::Value cell = 0; const data::Variable& variable : chart.variables) {
        if (variable.type->is_scalar()) {
            scalars_[cell] = &variable;
        }
        cell += static_cast<data::Value>(variable.type->width());
    }
}

std::string ChartText::event(machine::EventId id) const {
    const machine::Event& event = chart_.events[id];
    std::string name = event.name.ends_with(".done#") ? "done" : event.name;
    for (const Expr& index : event.indices) {
        name += fmt::format("[{}]", index.type->spell(index.value));
    }
    return delays_.contains(id) ? "after " + duration(delays_.at(id)) : name;
}

std::string ChartText::joined(const std::vector<Expr>& parts, const char* separator, int level) const {
    std::vector<std::string> texts(parts.size());
    std::ranges::transform(parts, texts.begin(), [&](const Expr& part) { return text(part, level); });
    return fmt::format("{}", fmt::join(texts, separator));
}

std::string ChartText::text(const Expr& expr, int level) const {
    checkpoint();
    const std::vector<Expr>& parts = expr.operands;
    const auto at = [&](int own, const std::string& words) { return own < level ? "(" + words + ")" : words; };
    if (const std::optional<data::Cells> value = data::constant_cells(expr)) {
        return expr.type->spell(*value);
    }
    if (const auto found = infixes.find(expr.op); found != infixes.end()) {
        const auto [sign, own] = found->second;
        const bool groups_left = own > infixes.at(Op::equal).level;
        return at(own,
                  groups_left ? text(parts[0], own) + sign + text(parts[1], own + 1) : joined(parts, sign, own + 1));
    }
    switch (expr.op) {
        case Op::variable:
            return scalars_.contains(expr.value) ? scalars_.at(expr.value)->name
                   : expr.name.empty()           ? as_written(expr.location)
                                                 : expr.name;
        case Op::local:
            return locals_.contains(expr.value) ? locals_.at(expr.value) : as_written(expr.location);
        case Op::active:
            return fmt::format("In({})", chart_.states[expr.value].name);
        case Op::negation:
            return at(negation_level, "not " + text(parts[0], tightest));
        case Op::conditional:
            return at(0, fmt::format("if {} then {} else {}", text(parts[0], 1), text(parts[1], 1), text(parts[2])));
        case Op::fit:
            return text(parts[0], level);
        case Op::element:
            return fmt::format("{}[{}]", text(parts[0], tightest), text(parts[1]));
        case Op::append:
        case Op::tail:
            return fmt::format("{}({})", expr.op == Op::tail ? "tail" : "append", joined(parts, ", ", 0));
        case Op::at:
            return fmt::format("{}({})", expr.value == static_cast<data::Value>(data::Moment::old) ? "old" : "now",
                               text(parts[0]));
        default:
            return as_written(expr.location);
    }
}

std::string ChartText::condition(const machine::Condition& condition) const {
    if (!condition.surely) {
        return text(condition.holds);
    }
    const std::string possibly = data::is_true(condition.holds) ? "unknown" : text(condition.holds, 3) + " and unknown";
    return data::is_false(*condition.surely) ? possibly : text(*condition.surely, 2) + " or " + possibly;
}

std::string ChartText::trigger(const machine::Transition& transition) {
    locals_.clear();
    std::map<data::Value, std::string> used;
    const auto note = [&](const Expr& expr) {
        data::for_each_use(expr, Op::local, [&](const Expr& local) {
            std::string& name = used[local.value];
            name = name.empty() ? local.name : name;
        });
    };
    note(transition.guard.holds);
    machine::for_each_action(transition.actions, [&](const Action& action) {
        note(action.place);
        note(action.condition.holds);
        std::ranges::for_each(action.values, note);
    });
    std::vector<std::string> terms;
    for (const machine::Trigger::Pattern& pattern : transition.trigger.all) {
        std::vector<std::string> data;
        for (const data::Value local : pattern.locals) {
            const auto found = used.find(local);
            data.push_back(found == used.end()     ? "_"
                           : found->second.empty() ? fmt::format("_{}", locals_.size() + 1)
                                                   : found->second);
            locals_[local] = data.back();
        }
        terms.push_back(data.empty() ? event(pattern.event)
                                     : fmt::format("{}({})", event(pattern.event), fmt::join(data, ", ")));
    }
    std::ranges::transform(transition.trigger.none, std::back_inserter(terms),
                           [&](machine::EventId id) { return "not " + event(id); });
    std::ranges::transform(transition.trigger.any, std::back_inserter(terms),
                           [&](machine::EventId id) { return event(id); });
    return fmt::format("{}", fmt::join(terms, transition.trigger.any.empty() ? " and " : " or "));
}

std::string ChartText::cause(const machine::Transition& transition) {
    const bool has_guard = transition.guard.surely || !data::is_true(transition.guard.holds);
    std::vector<std::string> parts{trigger(transition)};
    parts.push_back(has_guard ? "[" + condition(transition.guard) + "]" : "");
    parts.push_back(transition.priority != 0 ? fmt::format("priority {}", transition.priority) : "");
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, " "));
}

std::vector<std::string> ChartText::actions(const std::vector<Action>& actions) const {
    std::vector<std::string> lines;
    const auto block = [&](const std::vector<Action>& inner) {
        return fmt::format("{{ {} }}", fmt::join(this->actions(inner), "; "));
    };
    for (const Action& action : actions) {
        switch (action.kind) {
            case Action::Kind::assign:
                lines.push_back(fmt::format("{} := {}", text(action.place), text(action.values.front())));
                break;
            case Action::Kind::send:
            case Action::Kind::raise:
                lines.push_back(fmt::format("{} {}{}", action.kind == Action::Kind::send ? "send" : "raise",
                                            event(action.subject),
                                            action.values.empty() ? "" : "(" + joined(action.values, ", ", 0) + ")"));
                break;
            case Action::Kind::conditional:
                if (picks_member(action)) {
                    lines.push_back(as_written(action.location));
                    break;
                }
                lines.push_back(fmt::format("if {} {}{}", condition(action.condition), block(action.then_actions),
                                            action.else_actions.empty() ? "" : " else " + block(action.else_actions)));
                break;
            case Action::Kind::start_timer:
            case Action::Kind::stop_timer:
                if (const machine::Timer& timer = chart_.timers[action.subject]; !delays_.contains(timer.event)) {
                    lines.push_back(action.kind == Action::Kind::stop_timer
                                        ? "cancel " + event(timer.event)
                                        : fmt::format("send {} after {}", event(timer.event), duration(timer.delay)));
                }
                break;
        }
    }
    return lines;
}

}  // namespace lockstep::generate
