#include "motion/testing/states.hpp"

#include <map>
#include <set>

namespace lockstep::motion {
namespace {

/// Breadth first, from each state in which other restrictions with hysteresis are active than in those before.
std::optional<std::vector<Reached>> list_states(const Group& group, Finder& finder, Solver& solver, std::size_t most) {
    Moment& now = finder.wide();
    const Solver::Scope scope(solver);
    solver.add(now.possible(now.dependencies().slice({}, group.restrictions)));
    std::vector<Reached> all;
    std::set<State> memories;
    for (std::size_t next = 0; next <= all.size(); ++next) {
        State memory = next == 0 ? State(group.restrictions.size()) : all[next - 1].state;
        for (std::size_t member = 0; member < memory.size(); ++member) {
            memory[member] = memory[member] && now.model().restrictions[group.restrictions[member]].deactivation;
        }
        if (!memories.insert(memory).second) {
            continue;
        }
        while (solver.allows({finder.starts_in(memory)})) {
            if (all.size() == most) {
                return std::nullopt;
            }
            Reached& reached = all.emplace_back(Reached{.from = next == 0 ? std::nullopt : std::optional(next - 1)});
            for (const std::size_t restriction : group.restrictions) {
                reached.state.push_back(solver.holds(now.active(restriction)));
            }
            solver.add(solver.formulas.negation(finder.ends_in(now, reached.state)));
        }
    }
    return all;
}

}  // namespace

std::optional<std::vector<Reached>> reachable_states(const Group& group, Finder& finder, Solver& solver,
                                                     std::size_t most) {
    std::optional<std::vector<Reached>> states = list_states(group, finder, solver, most);
    if (!states) {
        return states;
    }
    const State start(group.restrictions.size());
    std::map<State, std::optional<std::size_t>> sources{{start, std::nullopt}};
    std::vector starts{finder.starts_in(start)};

    // Where the first way to a state is too narrow for a test, there may be one from another state.
    for (std::size_t known = 0; known < starts.size();) {
        known = starts.size();
        for (std::size_t number = 0; number < states->size(); ++number) {
            Reached& reached = (*states)[number];
            if (reached.step) {
                continue;
            }
            const Wish arrives = [&](Moment& m) { return finder.ends_in(m, reached.state); };
            if (const State& source = reached.from ? (*states)[*reached.from].state : start; sources.contains(source)) {
                reached.step = finder.find(arrives, finder.starts_in(source));
            }
            if (!reached.step) {
                reached.step = finder.find(arrives, solver.formulas.any(starts));
            }
            if (reached.step) {
                reached.from = sources.at(reached.step.before);
                sources.emplace(reached.state, number);
                starts.push_back(finder.starts_in(reached.state));
            }
        }
    }
    return states;
}

}  // namespace lockstep::motion
