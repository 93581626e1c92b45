#include <array>

#include "temporal.hpp"

namespace lockstep::twin {
namespace {

using Op = Temporal::Op;

Event draw_event(const Space& space, Random& random) {
    const Label& label = random_label(space, random);
    if (label.actions.empty() || random.percent(10)) {
        return {.text = label.text};
    }
    Action action = random.pick(label.actions);
    if (random.percent(30)) {
        action.arguments.clear();
    }
    for (std::string& argument : action.arguments) {
        if (random.percent(25)) {
            argument = "_";
        }
    }
    return {action};
}

std::vector<Event> draw_events(const Space& space, Random& random) {
    std::vector<Event> events{draw_event(space, random)};
    while (random.percent(25)) {
        events.push_back(draw_event(space, random));
    }
    return events;
}

Temporal draw_atom(const Space& space, Random& random) {
    if (!space.variables.empty() && random.percent(55)) {
        Temporal test{random.percent(60) ? Op::equals : Op::differs};
        test.variable = random.below(space.variables.size());
        test.value = random.pick(space.values)[test.variable];
        return test;
    }
    if (random.percent(8)) {
        return {Op::deadlock};
    }
    if (random.percent(30)) {
        return {.op = Op::enabled, .events = draw_events(space, random)};
    }
    return random_event(space, random);
}

}  // namespace

Temporal random_event(const Space& space, Random& random) {
    return {.op = Op::event, .events = {draw_event(space, random)}};
}

Temporal random_literal(const Space& space, Random& random) {
    const Temporal atom = draw_atom(space, random);
    return random.percent(35) ? Temporal{Op::not_, {atom}} : atom;
}

Temporal random_condition(const Space& space, Random& random) {
    if (random.percent(70)) {
        return random_literal(space, random);
    }
    return {random.pick(std::array{Op::and_, Op::or_, Op::implies}),
            {random_condition(space, random), random_condition(space, random)}};
}

Temporal random_formula(Logic logic, const Space& space, Random& random, std::size_t size) {
    if (size == 0) {
        return random.percent(4) ? Temporal{random.percent(50) ? Op::true_ : Op::false_}
                                 : random_literal(space, random);
    }
    constexpr std::array unary{Op::not_, Op::next, Op::eventually, Op::eventually, Op::always, Op::always};
    constexpr std::array binary{Op::and_, Op::or_, Op::implies, Op::iff, Op::until, Op::weak_until, Op::release};
    Temporal formula;
    if (random.percent(55)) {
        formula = {random.pick(unary), {random_formula(logic, space, random, size - 1)}};
    } else {
        const std::size_t left = random.below(size);
        formula = {random.pick(binary),
                   {random_formula(logic, space, random, left), random_formula(logic, space, random, size - 1 - left)}};
    }
    if (logic == Logic::ctl && formula.is_temporal()) {
        formula.paths = random.percent(50) ? Temporal::Paths::all : Temporal::Paths::some;
    }
    return formula;
}

Fairness random_fairness(const Space& space, Random& random) {
    using Kind = Assumption::Kind;
    Fairness fairness(random.between(1, 3));
    for (Assumption& assumption : fairness) {
        const Kind kind = random.pick(std::array{Kind::weak, Kind::strong, Kind::often, Kind::often_if});
        if (kind == Kind::often) {
            assumption = {kind, random_condition(space, random)};
        } else if (kind == Kind::often_if) {
            assumption = {kind, random_condition(space, random), random_condition(space, random)};
        } else {
            const std::vector<Event> events = draw_events(space, random);
            assumption = {kind, {.op = Op::event, .events = events}, {.op = Op::enabled, .events = events}};
        }
    }
    return fairness;
}

}  // namespace lockstep::twin
