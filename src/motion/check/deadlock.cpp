// A deadlock asks for predefined readings that stop the movement under all choices of the user. Quantifiers are slow,
// so a few choices stand in for all at first: what those do not rule out is tested against every choice, which gives
// a deadlock or one more choice. Only then is Z3 given the quantifier.

#include "motion/check/deadlock.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <ranges>

#include "base/minimise.hpp"
#include "motion/check/confirm.hpp"
#include "motion/check/violations.hpp"
#include "motion/language/words.hpp"
#include "motion/solver/quotients.hpp"

namespace lockstep::motion {
namespace {

constexpr std::size_t most_choices = 6;

/// Whether a step stops the movement in the way that is asked for.
using Stopping = std::function<Formula(Moment&)>;

/// One of the suspects gives the minimum of its kind, and that is not above zero.
Formula stop_in_force(Moment& moment, const Numbers& suspects, const Numbers& stoppers) {
    Formulas& f = moment.formulas();
    std::vector<Formula> ways;
    for (const Kind kind : kinds) {
        const Least least = moment.least(stoppers, kind);
        ways.push_back(
            f.all({f.less_equal(least.value, f.number(0)), moment.some_below(suspects, kind, least.value, true)}));
    }
    return f.any(std::move(ways));
}

class Search {
  public:
    Search(Explorer& explorer, const Numbers& limits)
        : explorer_(explorer),
          solver_(explorer.solver()),
          f_(solver_.formulas),
          now_(explorer.now()),
          model_(now_.model()),
          slice_(now_.dependencies().slice(limits)) {
        for (const std::size_t sensor : slice_.sensors) {
            if (model_.is_user_dependent(sensor)) {
                choice_[sensor] = f_.real(spell_sensor(model_, sensor) + " chosen");
            }
        }
    }

    std::optional<Run> find(const Stopping& stopping) {
        const auto under = [&](const Moment::Leaves& choice) {
            Moment moment = with_choice(now_, choice);
            return f_.implies(moment.possible(slice_), stopping(moment));
        };
        std::vector goals{stopping(now_), under([&](std::size_t sensor) { return staying_put(sensor); }),
                          under([&](std::size_t sensor) { return f_.number(explorer_.usual()[sensor]); })};
        for (std::size_t choices = 0; choices <= most_choices; ++choices) {
            if (choices == most_choices) {
                std::vector<Formula> variables;
                std::ranges::copy(std::views::values(choice_), std::back_inserter(variables));
                const Formula stopped = under([&](std::size_t sensor) { return choice_.at(sensor); });
                goals.push_back(f_.forall(variables, without_quotients(f_, stopped)));
            }
            std::optional<Run> run = explorer_.find(slice_, f_.all(goals));
            if (!run) {
                return std::nullopt;
            }
            fix(run->back());
            if (!has_way_out(stopping)) {
                return run;
            }
            goals.push_back(under([&](std::size_t sensor) { return f_.number(solver_.value(choice_.at(sensor))); }));
        }
        reject_witness();
    }

    /// From the state that `find` has found.
    bool has_way_out(const Stopping& stopping) {
        return solver_.allows({fixed_->possible(slice_), f_.negation(stopping(*fixed_))});
    }

    /// The readings with the choice of the last way out.
    Readings way_out(Readings readings) {
        for (const auto& [sensor, variable] : choice_) {
            readings[sensor] = solver_.value(variable);
        }
        return readings;
    }

  private:
    /// The choice to see the pair as a predefined geometry does.
    Formula staying_put(std::size_t sensor) {
        const Numbers& pair = now_.dependencies().pair_of(sensor);
        const auto twin =
            std::ranges::find_if(pair, [&](std::size_t other) { return !model_.is_user_dependent(other); });
        return twin != pair.end() ? now_.reading(*twin) : f_.number(explorer_.usual()[sensor]);
    }

    void fix(const Readings& readings) {
        std::map<std::size_t, Formula> before;
        for (const std::size_t restriction : slice_.restrictions) {
            if (model_.restrictions[restriction].deactivation) {
                before[restriction] = Formulas::truth(solver_.holds(now_.was_active(restriction)));
            }
        }
        fixed_.emplace(
            now_.dependencies(), f_,
            [this, readings](std::size_t sensor) {
                return model_.is_user_dependent(sensor) ? choice_.at(sensor) : f_.number(readings[sensor]);
            },
            [before](std::size_t restriction) { return before.at(restriction); });
    }

    Explorer& explorer_;
    Solver& solver_;
    Formulas& f_;
    Moment& now_;
    const Model& model_;
    Slice slice_;
    std::map<std::size_t, Formula> choice_;
    std::optional<Moment> fixed_;
};

}  // namespace

void find_deadlocks(Explorer& explorer, Target target, const Numbers& stoppers, Numbers suspects,
                    const std::function<void(Witness)>& found) {
    if (!Search(explorer, suspects).find([&](Moment& moment) { return stops(moment, suspects); })) {
        return;
    }
    const Model& model = explorer.now().model();
    const auto by = [&](const Numbers& some) -> Stopping {
        return [&stoppers, some](Moment& moment) { return stop_in_force(moment, some, stoppers); };
    };
    const Numbers on_target = explorer.now().dependencies().restrictions_on(target);
    Search search(explorer, stoppers);
    while (std::optional<Run> run = search.find(by(suspects))) {
        Witness witness{.run = std::move(*run)};
        const Numbers in_force = minimise(suspects, [&](const Numbers& some) { return !search.has_way_out(by(some)); });

        // One that only masks another for some choices is not pivotal.
        witness.limits = minimise(in_force, [&](const Numbers& some) {
            return !search.has_way_out([&](Moment& moment) { return stops(moment, some); });
        });

        // Each gives the minimum for some choice, and the interpreter must agree that it stops the movement there.
        for (const std::size_t limit : witness.limits) {
            Numbers others = in_force;
            std::erase(others, limit);
            std::erase(suspects, limit);
            search.has_way_out(by(others));
            witness.run.back() = search.way_out(witness.run.back());
            if (!Replayed(model, witness, &on_target).blames(model, Pattern::deadlock, target, limit)) {
                reject_witness();
            }
        }
        if (witness.limits.empty()) {
            reject_witness();
        }
        const Slice pivotal = explorer.now().dependencies().slice(witness.limits);
        witness.restrictions = pivotal.restrictions;
        witness.sensors =
            pivotal.assumptions.empty() ? explorer.now().dependencies().read_for(witness.limits) : pivotal.sensors;
        found(std::move(witness));
    }
}

}  // namespace lockstep::motion
