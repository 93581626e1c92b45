// A reachable activation state is found from its end. The last step that switches any of its restrictions must switch
// them as wanted, and leave the others alone; those that it switches can then be forgotten. Any such step will do,
// since fewer restrictions are never harder to reach. So a state of k restrictions takes at most k steps, and where
// there is no such step, what is left is unreachable.

#include "motion/solver/explorer.hpp"

#include <algorithm>
#include <ranges>

#include "base/diagnostic.hpp"
#include "base/minimise.hpp"
#include "motion/solver/far.hpp"

namespace lockstep::motion {
namespace {

bool has_active(const PartialActivation& state) {
    return std::ranges::any_of(state, &PartialActivation::value_type::second);
}

Numbers restrictions_in(const PartialActivation& state) {
    const auto numbers = std::views::keys(state);
    return {numbers.begin(), numbers.end()};
}

}  // namespace

Explorer::Explorer(const Dependencies& dependencies, Solver& solver)
    : dependencies_(dependencies),
      solver_(solver),
      f_(solver.formulas),
      now_(dependencies, f_),
      earlier_(dependencies, f_, " earlier") {
    const Model& model = dependencies.model();
    for (std::size_t sensor = 0; sensor < model.sensors.size(); ++sensor) {
        usual_.push_back(far_reading(model.function_of(sensor)));
    }
    Moment preferred(dependencies, f_, [this](std::size_t sensor) { return f_.number(usual_[sensor]); }, {});
    std::vector<bool> is_met(model.assumptions.size());
    for (std::size_t number = 0; number < is_met.size(); ++number) {
        const Assumption& assumption = model.assumptions[number];
        if (is_met[number] || preferred.holds(assumption.condition) == Formulas::yes) {
            continue;
        }
        Slice slice = dependencies.slice({}, {}, dependencies.read_by(assumption.condition));
        slice.assumptions.push_back(number);
        require_possible(slice);
        usual_ = readings_in(now_, slice);
        for (const std::size_t met : slice.assumptions) {
            is_met[met] = true;
        }
    }
}

void Explorer::require_possible(const Slice& slice) {
    const auto contradict = [&](const Numbers& assumptions) {
        return !solver_.allows({now_.possible({.sensors = slice.sensors, .assumptions = assumptions})});
    };
    if (contradict(slice.assumptions)) {
        Diagnostics errors;
        const Numbers culprits = minimise(as_set(slice.assumptions), contradict);
        for (const std::size_t number : culprits) {
            errors.error(dependencies_.model().assumptions[number].location,
                         culprits.size() == 1 ? "no readings meet this assumption"
                                              : "no readings meet this assumption together with the others shown",
                         "every property would hold for want of runs");
        }
        errors.throw_if_errors();
    }
}

Readings Explorer::readings_in(Moment& moment, const Slice& slice) {
    Readings readings = usual_;
    for (const std::size_t sensor : slice.sensors) {
        readings[sensor] = solver_.value(moment.reading(sensor));
    }
    return readings;
}

Formula Explorer::starts_in(const PartialActivation& state) {
    std::vector<Formula> facts;
    facts.reserve(state.size());
    for (const auto& [restriction, is_active] : state) {
        facts.push_back(f_.is(now_.was_active(restriction), is_active));
    }
    return f_.all(std::move(facts));
}

std::optional<Run> Explorer::find(const Slice& slice, Formula goal) {
    std::vector facts{now_.possible(slice), goal};
    for (const PartialActivation& state : unreachable_) {
        if (std::ranges::includes(slice.restrictions, restrictions_in(state))) {
            facts.push_back(f_.negation(starts_in(state)));
        }
    }
    while (solver_.allows(facts)) {
        const PartialActivation start = simplest_start(slice, facts);
        PartialActivation rest = start;
        std::optional<Run> run = peel(rest);
        if (!run) {
            unreachable_.push_back(minimise(
                rest, [&](const PartialActivation& part) { return has_active(part) && !has_last_step(part, false); }));
            facts.push_back(f_.negation(starts_in(unreachable_.back())));
            continue;
        }
        facts.push_back(starts_in(start));
        if (!run->empty() && !solver_.allows(facts)) {
            throw Undecided("Z3 has lost a solution that it had");
        }
        run->push_back(readings_in(now_, slice));
        return run;
    }
    return std::nullopt;
}

/// That of the last solution, with as few restrictions active as the facts allow. It leaves a solution for it.
PartialActivation Explorer::simplest_start(const Slice& slice, std::vector<Formula> facts) {
    const auto in_solution = [&] {
        PartialActivation state;
        for (const std::size_t restriction : slice.restrictions) {
            if (dependencies_.model().restrictions[restriction].deactivation) {
                state.emplace_back(restriction, solver_.holds(now_.was_active(restriction)));
            }
        }
        return state;
    };
    PartialActivation start = in_solution();
    PartialActivation active = start;
    std::erase_if(active, [](const auto& entry) { return !entry.second; });
    facts.emplace_back();
    minimise(active, [&](const PartialActivation& kept) {
        PartialActivation idle;
        for (const auto& entry : start) {
            if (!std::ranges::binary_search(kept, entry)) {
                idle.emplace_back(entry.first, false);
            }
        }
        facts.back() = starts_in(idle);
        return solver_.allows(facts);
    });
    return in_solution();
}

std::optional<Run> Explorer::peel(PartialActivation& wanted) {
    Run run;
    while (has_active(wanted)) {
        if (!has_last_step(wanted, true) && !has_last_step(wanted, false)) {
            return std::nullopt;
        }
        run.push_back(readings_in(earlier_, dependencies_.slice({}, restrictions_in(wanted))));
        const std::size_t switched = std::erase_if(wanted, [&](const auto& entry) {
            return solver_.holds(f_.any({earlier_.switches_on(entry.first), earlier_.switches_off(entry.first)}));
        });
        if (switched == 0) {
            throw Undecided("Z3's solution does not fit its question");
        }
    }
    std::ranges::reverse(run);
    return run;
}

bool Explorer::has_last_step(const PartialActivation& wanted, bool must_switch_on) {
    std::vector facts{earlier_.possible(dependencies_.slice({}, restrictions_in(wanted)))};
    std::vector<Formula> progress;
    for (const auto& [restriction, is_active] : wanted) {
        const Formula on = earlier_.switches_on(restriction);
        const Formula off = earlier_.switches_off(restriction);
        facts.push_back(f_.negation(is_active ? off : on));
        progress.push_back(is_active ? on : must_switch_on ? Formulas::no : off);
    }
    facts.push_back(f_.any(std::move(progress)));
    return solver_.allows(facts);
}

}  // namespace lockstep::motion
