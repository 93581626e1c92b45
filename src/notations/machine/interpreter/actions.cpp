#include "notations/machine/interpreter/actions.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace lockstep::machine::direct {
namespace {

const std::string& variable_at(const Chart& chart, std::size_t cell) {
    auto variable = chart.variables.begin();
    for (; cell >= variable->type->width(); ++variable) {
        cell -= variable->type->width();
    }
    return variable->name;
}

}  // namespace

void Actions::run(const std::vector<Action>& actions, StateId owner, const Locals& locals,
                  std::optional<std::size_t> offer) {
    const data::Valuation valuation{[&](std::size_t cell, data::Moment moment) { return read(cell, moment, owner); },
                                    [&](StateId state) { return active.contains(state); }, locals};
    for (std::size_t i = 0; i < actions.size(); ++i) {
        if (i != offer) {
            run(actions[i], owner, valuation);
        }
    }
}

void Actions::run(const Action& action, StateId owner, const data::Valuation& valuation) {
    checkpoint();
    switch (action.kind) {
        case Action::Kind::assign:
            return assign(action, owner, valuation);
        case Action::Kind::send:
        case Action::Kind::raise:
            return gen.add(action, {action.subject, values_of(action, valuation)});
        case Action::Kind::conditional: {
            const std::optional<bool> known = decide(action.condition, valuation);
            after_.guessed |= !known;
            const bool holds = known ? *known : choices_.either();
            return run(holds ? action.then_actions : action.else_actions, owner, valuation.locals);
        }
        case Action::Kind::start_timer:
            return start(action);
        case Action::Kind::stop_timer:
            return after_.timers[action.subject].clear();
    }
}

void Actions::assign(const Action& action, StateId owner, const data::Valuation& valuation) {
    const std::size_t first = data::compute_place(action.place, valuation);
    data::Cells cells = values_of(action, valuation);
    writes_.push_back({owner, first, std::move(cells)});
    if (resolve_ == Semantics::Resolve::error && races_with_earlier(writes_.size() - 1)) {
        throw Error(action.location,
                    fmt::format("two regions write {} in the same step", in_quotes(variable_at(chart_, first))),
                    "let one region write it, or set 'resolve' to 'last' or 'any'");
    }
}

void Actions::start(const Action& action) {
    const Timer& timer = chart_.timers[action.subject];
    std::vector<std::uint64_t>& runs = after_.timers[action.subject];
    if (runs.size() >= timer.instances) {
        throw Error(action.location, fmt::format("this timer has room for only {}", counted(timer.instances, "run")),
                    "stop it before starting it again");
    }
    runs.push_back(timer.delay / chart_.tick);
}

Actions::Relation Actions::relation(StateId a, StateId b) const {
    const StateId shared = chart_.common_ancestor(a, b);
    const Kind kind = chart_.states[shared].kind;
    if (shared == a || shared == b || !is_concurrent(kind)) {
        return Relation::together;
    }
    return kind == Kind::ordered || kind == Kind::cascade ? Relation::in_order : Relation::racing;
}

bool Actions::races_with_earlier(std::size_t write) {
    const Write& later = writes_[write];
    for (std::size_t i = 0; i < write; ++i) {
        const Write& earlier = writes_[i];
        if ((earlier.covers(later.first) || later.covers(earlier.first)) &&
            relation(earlier.owner, later.owner) == Relation::racing && is_done(i)) {
            return true;
        }
    }
    return false;
}

bool Actions::is_done(std::size_t write) {
    std::optional<bool>& done = writes_[write].is_done;
    if (!done) {
        checkpoint();
        done = resolve_ != Semantics::Resolve::any || !races_with_earlier(write) || choices_.either();
    }
    return *done;
}

data::Value Actions::read(std::size_t cell, data::Moment moment, StateId owner) {
    const Semantics& semantics = chart_.semantics;
    if (moment == data::Moment::old) {
        return before_.old_values()[cell];
    }
    const auto sees = [&](const Write& write) {
        const Relation found = relation(write.owner, owner);
        return found == Relation::in_order || (found == Relation::together && semantics.assigns_in_sequence);
    };
    for (std::size_t i = writes_.size(); i-- > 0;) {
        if (const Write& write = writes_[i]; write.covers(cell) && sees(write) && is_done(i)) {
            return write.cells[cell - write.first];
        }
    }
    return (moment == data::Moment::implied && semantics.assigns_from_old ? before_.old_values() : before_.av)[cell];
}

data::Cells Actions::values() {
    data::Cells values = before_.av;
    std::vector<bool> is_written(values.size());
    for (std::size_t i = writes_.size(); i-- > 0;) {
        const Write& write = writes_[i];
        for (std::size_t cell = write.first; write.covers(cell); ++cell) {
            if (!is_written[cell] && is_done(i)) {
                values[cell] = write.cells[cell - write.first];
                is_written[cell] = true;
            }
        }
    }
    return values;
}

}  // namespace lockstep::machine::direct
