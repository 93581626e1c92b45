#include "positions.hpp"

#include <map>
#include <stdexcept>

namespace lockstep::twin {
namespace {

using Op = Temporal::Op;

bool fits(const Action& pattern, const Action& action) {
    const auto allows = [](const std::string& wanted, const std::string& is) { return wanted == "_" || wanted == is; };
    return pattern.name == action.name &&
           (pattern.arguments.empty() || std::ranges::equal(pattern.arguments, action.arguments, allows));
}

bool has_any(const Label& label, const std::vector<Event>& events) {
    return std::ranges::any_of(events, [&](const Event& event) {
        return event.text == label.text ||
               std::ranges::any_of(label.actions, [&](const Action& action) { return fits(event.action, action); });
    });
}

bool atom_holds(const Temporal& atom, const Space& space, const Position& position) {
    const std::vector<Step>& steps = space.steps[position.state];
    switch (atom.op) {
        case Op::event:
            return position.label && has_any(space.labels[*position.label], atom.events);
        case Op::enabled:
            return std::ranges::any_of(steps,
                                       [&](Step step) { return has_any(space.labels[step.label], atom.events); });
        case Op::deadlock:
            return steps.empty();
        case Op::equals:
            return space.values[position.state][atom.variable] == atom.value;
        case Op::differs:
            return space.values[position.state][atom.variable] != atom.value;
        default:
            return atom.op == Op::true_;
    }
}

/// The positions of a run, of which the last has no entry in `next` yet.
Positions along(const Space& space, const lts::Run& run) {
    Positions line{space, {Position{}}};
    for (const lts::Move& move : run.moves) {
        line.next.push_back({line.size()});
        line.all.push_back({space.numbers.at(move.target), move.label});
    }
    return line;
}

/// Adds all that can follow the last position.
Positions completed(Positions positions) {
    std::map<Position, std::size_t> numbers;
    while (positions.next.size() < positions.size()) {
        const std::size_t state = positions.all[positions.next.size()].state;
        std::vector<std::size_t>& next = positions.next.emplace_back();
        const auto add = [&](const Position& position) {
            const auto [entry, added] = numbers.try_emplace(position, positions.size());
            if (added) {
                positions.all.push_back(position);
            }
            next.push_back(entry->second);
        };
        for (const Step step : positions.space.steps[state]) {
            add({step.target, step.label});
        }
        if (next.empty()) {
            add({state});
        }
    }
    return positions;
}

}  // namespace

Set Positions::where(const Temporal& condition) const {
    if (!condition.is_atom()) {
        std::vector<Set> operands;
        operands.reserve(condition.operands.size());
        for (const Temporal& operand : condition.operands) {
            operands.push_back(where(operand));
        }
        return connect(condition.op, operands);
    }
    Set set(size());
    for (std::size_t i = 0; i < size(); ++i) {
        set[i] = atom_holds(condition, space, all[i]);
    }
    return set;
}

Set Positions::busy() const {
    Set set(size());
    for (std::size_t i = 0; i < size(); ++i) {
        const std::vector<Step>& steps = space.steps[all[i].state];
        set[i] = steps.size() == 1 && space.labels[steps[0].label].is_output;
    }
    return set;
}

Positions all_paths(const Space& space) { return completed({space, {Position{}}}); }

Positions continuations(const Space& space, const lts::Run& run) { return completed(along(space, run)); }

Positions only_path(const Space& space, const lts::Run& run, std::optional<std::size_t> loop) {
    Positions line = along(space, run);
    if (space.steps[line.all.back().state].empty()) {
        return completed(line);
    }
    line.next.emplace_back();
    if (loop) {
        line.next.back().push_back(*loop + 1);
    }
    return line;
}

Set connect(Op op, const std::vector<Set>& operands) {
    switch (op) {
        case Op::not_:
            return !operands[0];
        case Op::and_:
            return operands[0] && operands[1];
        case Op::or_:
            return operands[0] || operands[1];
        case Op::implies:
            return !operands[0] || operands[1];
        case Op::iff:
            return operands[0] == operands[1];
        default:
            throw std::logic_error("not a connective");
    }
}

}  // namespace lockstep::twin
