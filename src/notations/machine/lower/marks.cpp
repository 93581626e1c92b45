#include "notations/machine/lower/marks.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace lockstep::machine::lowering {
namespace {

std::string line_of(const Location& location) {
    return location ? fmt::format(" at line {}", location.position().line) : "";
}

}  // namespace

Marks::Marks(const Chart& chart, std::vector<lts::Mark>& marks) : chart_(chart), marks_(marks) {
    for (StateId state = 0; state < chart.states.size(); ++state) {
        if (!is_history(chart.states[state].kind)) {
            entered(state);
        }
    }
    for (TransitionId transition = 0; transition < chart.transitions.size(); ++transition) {
        fired(transition);
    }
}

std::size_t Marks::number(Topic topic, const Location& location, const std::function<lts::Mark()>& make) {
    const auto [entry, is_new] =
        numbers_.try_emplace({topic, location.source.get(), location.begin, location.end}, marks_.size());
    if (is_new) {
        marks_.push_back(make());
        marks_.back().location = location;
        marks_.back().is_wanted = location && (topic == Topic::entered || topic == Topic::fired);
    }
    return entry->second;
}

std::size_t Marks::entered(StateId state) {
    return number(Topic::entered, chart_.states[state].location, [&] {
        return lts::Mark{{},
                         fmt::format("the state {} is unreachable", in_quotes(chart_.states[state].name)),
                         "no transition that can fire leads to it"};
    });
}

std::size_t Marks::fired(TransitionId transition) {
    return number(Topic::fired, chart_.transitions[transition].location, [] {
        return lts::Mark{{},
                         "this transition never fires",
                         "it is never enabled, or another always goes first, or it finds no partner"};
    });
}

std::size_t Marks::rivalry(TransitionId transition, TransitionId rival) {
    return number(Topic::rivalry, chart_.transitions[transition].location, [&] {
        return lts::Mark{{},
                         "nondeterminism: this transition and an earlier one can be enabled together",
                         fmt::format("see the one{}; if that is not meant, change a guard or give one a 'priority'",
                                     line_of(chart_.transitions[rival].location))};
    });
}

std::size_t Marks::race(const Action& assignment, const Action& earlier) {
    return number(Topic::race, assignment.location, [&] {
        return lts::Mark{
            {},
            "racing writes: another region can assign this in the same step",
            fmt::format("see the assignment{}; 'resolve' says which counts, and 'ordered' regions do not race",
                        line_of(earlier.location))};
    });
}

}  // namespace lockstep::machine::lowering
