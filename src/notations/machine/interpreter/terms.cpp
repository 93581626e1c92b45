#include "notations/machine/interpreter/terms.hpp"

#include <iterator>
#include <stdexcept>

namespace lockstep::machine::direct {
namespace {

using Op = Term::Op;

Events filtered(Events events, const std::function<bool(EventId)>& keeps) {
    std::erase_if(events, [&](const Occurrence& occurrence) { return !keeps(occurrence.event); });
    return events;
}

Events declared(const Chart& chart, bool outputs) {
    Events all;
    for (EventId event = 0; event < chart.events.size(); ++event) {
        if ((chart.events[event].role == Event::Role::output) == outputs) {
            all.push_back(blank(chart, event));
        }
    }
    return all;
}

bool is_subset(const Terms& terms, const Term& left, const Term& right) {
    if (left.sort == Term::Sort::states || right.sort == Term::Sort::states) {
        return std::ranges::includes(terms.states(right), terms.states(left));
    }
    const Events whole = terms.events(right);
    return std::ranges::all_of(terms.events(left), [&](const Occurrence& part) { return has(whole, part.event); });
}

}  // namespace

Occurrence blank(const Chart& chart, EventId event) {
    Occurrence occurrence{event};
    for (const data::TypePtr& type : chart.events[event].data) {
        std::ranges::copy(data::blank_of(type), std::back_inserter(occurrence.data));
    }
    return occurrence;
}

bool has(const Events& events, EventId event) { return std::ranges::count(events, event, &Occurrence::event) > 0; }

Events joined(Events first, const Events& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Events as_set(const Events& events) {
    Events set(events.rbegin(), events.rend());
    std::ranges::stable_sort(set, {}, &Occurrence::event);
    set.erase(std::ranges::unique(set, {}, &Occurrence::event).begin(), set.end());
    return set;
}

void Generated::add(const Action& action, const Occurrence& occurrence) {
    all.push_back(occurrence);
    (action.kind == Action::Kind::raise ? raised : sent).push_back(occurrence);
}

States Terms::states(const Term& term) const {
    const auto operand = [&](std::size_t i) { return states(term.operands[i]); };
    States result;
    switch (term.op) {
        case Op::empty:
            return {};
        case Op::cs:
            return snapshot.cs;
        case Op::csa:
            return snapshot.csa;
        case Op::src:
            return src;
        case Op::entered:
            return entered;
        case Op::exited:
            return exited;
        case Op::moved:
            return moved;
        case Op::unite:
            std::ranges::set_union(operand(0), operand(1), std::back_inserter(result));
            return result;
        case Op::minus:
            std::ranges::set_difference(operand(0), operand(1), std::back_inserter(result));
            return result;
        case Op::intersect:
            std::ranges::set_intersection(operand(0), operand(1), std::back_inserter(result));
            return result;
        case Op::conditional:
            return operand(holds(term.operands[0]) ? 1 : 2);
        default:
            throw std::logic_error("a term is not a set of states");
    }
}

Events Terms::events(const Term& term) const {
    const auto operand = [&](std::size_t i) { return events(term.operands[i]); };
    const Mailbox& mailbox = snapshot.processes[process.value_or(0)];
    switch (term.op) {
        case Op::empty:
            return {};
        case Op::ie:
            return mailbox.ie;
        case Op::iea:
            return mailbox.iea;
        case Op::ia:
            return mailbox.ia;
        case Op::o:
            return snapshot.o;
        case Op::input:
            return input;
        case Op::gen:
            return gen.all;
        case Op::raised:
            return gen.raised;
        case Op::sent:
            return gen.sent;
        case Op::pos:
            return as_set(pos);
        case Op::neg:
            return as_set(neg);
        case Op::sensed:
            return events(chart.semantics.sensed);
        case Op::internal:
        case Op::output:
            return declared(chart, term.op == Op::output);
        case Op::append:
            return joined(operand(0), operand(1));
        case Op::head:
        case Op::tail: {
            const Events list = operand(0);
            const auto second = list.begin() + (list.empty() ? 0 : 1);
            return term.op == Op::head ? Events(list.begin(), second) : Events(second, list.end());
        }
        case Op::unite:
            return as_set(joined(operand(0), operand(1)));
        case Op::minus:
        case Op::intersect: {
            const Events right = operand(1);
            return filtered(operand(0), [&](EventId event) { return has(right, event) == (term.op == Op::intersect); });
        }
        case Op::conditional:
            return operand(holds(term.operands[0]) ? 1 : 2);
        default:
            throw std::logic_error("a term is not a list of events");
    }
}

bool Terms::holds(const Term& term) const {
    const std::vector<Term>& operands = term.operands;
    switch (term.op) {
        case Op::truth:
            return true;
        case Op::falsity:
            return false;
        case Op::negation:
            return !holds(operands[0]);
        case Op::conjunction:
            return holds(operands[0]) && holds(operands[1]);
        case Op::disjunction:
            return holds(operands[0]) || holds(operands[1]);
        case Op::equal:
            return is_subset(*this, operands[0], operands[1]) && is_subset(*this, operands[1], operands[0]);
        case Op::subset:
            return is_subset(*this, operands[0], operands[1]);
        case Op::guard_on_av:
        case Op::guard_on_ava:
            return guard(term.op);
        case Op::conditional:
            return holds(operands[holds(operands[0]) ? 1 : 2]);
        default:
            throw std::logic_error("a term is not a condition");
    }
}

data::Value Terms::number(const Term& term) const {
    const Transition& subject = chart.transitions[transition];
    const auto rank = [&](StateId state) { return static_cast<data::Value>(chart.states[state].rank); };
    switch (term.op) {
        case Op::literal:
            return term.value;
        case Op::number:
            return subject.priority;
        case Op::position:
            return static_cast<data::Value>(transition);
        case Op::rank_src:
            return rank(subject.source);
        case Op::rank_dest:
            return rank(subject.targets.empty() ? subject.source : subject.targets.front());
        case Op::rank_scope:
            return rank(subject.scope);
        case Op::negative:
            return -number(term.operands[0]);
        case Op::add:
            return number(term.operands[0]) + number(term.operands[1]);
        case Op::conditional:
            return number(term.operands[holds(term.operands[0]) ? 1 : 2]);
        default:
            throw std::logic_error("a term is not a number");
    }
}

Events Terms::heard(Events all) const {
    return filtered(std::move(all),
                    [&](EventId event) { return !process || chart.processes[*process].heard.contains(event); });
}

void Terms::add_trigger(const Trigger& trigger) {
    for (const Trigger::Pattern& pattern : trigger.all) {
        pos.push_back(blank(chart, pattern.event));
    }
    for (const EventId event : trigger.none) {
        neg.push_back(blank(chart, event));
    }
    if (!trigger.any.empty()) {
        const Events sensed = events(chart.semantics.sensed);
        const auto found = std::ranges::find_if(trigger.any, [&](EventId event) { return has(sensed, event); });
        pos.push_back(blank(chart, found == trigger.any.end() ? trigger.any.front() : *found));
    }
}

void Terms::store(Term Element::* equation, Snapshot& target) const {
    const Semantics& semantics = chart.semantics;
    const auto value = [&](const Element& element) {
        return element.is_queue() ? events(element.*equation) : as_set(events(element.*equation));
    };
    if (process) {
        Mailbox& mailbox = target.processes[*process];
        mailbox.ie = value(semantics.ie);
        mailbox.iea = value(semantics.iea);
        mailbox.ia = value(semantics.ia);
    } else {
        target.csa = states(semantics.csa.*equation);
        target.o = filtered(value(semantics.o),
                            [&](EventId event) { return chart.events[event].role == Event::Role::output; });
    }
}

}  // namespace lockstep::machine::direct
