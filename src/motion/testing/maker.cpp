#include "motion/testing/maker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "motion/testing/bad_readings.hpp"
#include "motion/testing/goals.hpp"
#include "motion/testing/script.hpp"
#include "motion/testing/states.hpp"
#include "motion/testing/walk.hpp"

namespace lockstep::motion {
namespace {

using Found = Finder::Found;
using Outcome = Finder::Outcome;

/// Of more targets a sample is taken, so that the suite does not grow with the square of the model.
constexpr std::size_t most_bystanders = 64;

class Maker {
  public:
    Maker(const Model& model, Script& script, Coverage& coverage, Budget& budget)
        : model_(model),
          script_(script),
          coverage_(coverage),
          budget_(budget),
          dependencies_(model),
          solver_(budget),
          finder_(dependencies_, solver_) {}

    void write() {
        for (const Group& group : independent_groups(dependencies_)) {
            if (!group.restrictions.empty()) {
                cover(group, true);
            }
        }
        script_.start_test();
        script_.set(finder_.rest());
        probe_bystanders();
        send_bad_readings(script_, dependencies_, finder_.rest());
        if (coverage_.cover == Cover::all) {
            // So far one group has moved at a time, which hides a program that reads the wrong sensor.
            script_.start_test();
            walk(script_, model_, finder_.rest(), script_.inputs() / 2, 0);
        }
    }

  private:
    void cover(const Group& group, bool is_independent) {
        group_ = group;
        finder_.focus(group);
        std::optional<std::vector<Reached>> states;
        Gap gap = Gap::too_many;
        try {
            states =
                reachable_states(group, finder_, solver_,
                                 std::max<std::size_t>(2, budget_.limits().max_states.value_or(most_states_in_group)));
        } catch (const Undecided&) {
            gap = Gap::undecided;
        }
        if (states) {
            states_ = std::move(*states);
            return cover_group();
        }
        if (is_independent || gap == Gap::undecided) {
            coverage_[gap].push_back("the states of " + name_of(State(group.restrictions.size(), true)));
            ++coverage_.totals.front();
        }
        for (const Group& part : group.restrictions.size() > 1 ? split(group, dependencies_) : std::vector<Group>()) {
            cover(part, false);
        }
    }

    void cover_group() {
        ++coverage_.groups;
        if (script_.length() > 4 * model_.sensors.size()) {
            script_.start_test();
        }
        places_.clear();
        std::vector<Formula> starts;
        for (const Reached& reached : states_) {
            if (reached.step) {
                places_.emplace(reached.state, &reached);
                starts.push_back(finder_.starts_in(reached.state));
            }
        }
        coverage_.has_untested_goal |= places_.empty();
        starts.push_back(finder_.starts_in(State(group_.restrictions.size())));
        anywhere_ = solver_.formulas.any(std::move(starts));
        for (const Reached& reached : states_) {
            cover_state(reached);
        }
        for (const std::size_t restriction : coverage_.cover == Cover::all ? group_.restrictions : Numbers()) {
            bool is_shown = false;
            for (const Goal& goal : boundaries_of(restriction, group_, dependencies_)) {
                is_shown = !(goal.is_extra && is_shown && !goal.prefers.empty()) && cover_boundary(goal);
            }
            for (const std::size_t limit : model_.restrictions[restriction].limits) {
                if (shown_.contains(limit)) {
                    cover_boundary(second_point(model_, limit, shown_[limit]));
                }
            }
        }
    }

    void cover_state(const Reached& reached) {
        const Wish arrives = [&](Moment& m) { return finder_.ends_in(m, reached.state); };
        if (!reached.step || !take(reached.step, arrives)) {
            return miss(Cover::states, reached.step, "the state " + name_of(reached.state));
        }
        for (const std::size_t restriction : group_.restrictions) {
            probe_targets(restriction);
        }
        mark(Cover::states);
        for (std::size_t member = 0; member < reached.state.size() && coverage_.cover >= Cover::limits; ++member) {
            for (const std::size_t limit :
                 reached.state[member] ? model_.restrictions[group_.restrictions[member]].limits : Numbers()) {
                cover_limit(reached.state, limit);
            }
        }
    }

    /// One step serves all targets on which the limit is enforced in it. A state is kept by the readings that lead to
    /// it, so the step may start in it.
    void cover_limit(const State& state, std::size_t limit) {
        std::vector<Target> open = model_.limits[limit].targets;
        const Formula start = finder_.starts_in(state);
        const auto wish = [&](const Number& margin, const Numbers* rivals = nullptr) -> Wish {
            return [&, margin, rivals](Moment& m) {
                Formulas& f = m.formulas();
                std::vector<Formula> ways(open.size());
                std::ranges::transform(open, ways.begin(),
                                       [&](Target target) { return is_enforced(m, limit, target, margin, rivals); });
                return f.all({finder_.ends_in(m, state), f.any(std::move(ways))});
            };
        };
        const Wish moves = [&](Moment& m) {
            return m.formulas().less_equal(m.formulas().number(Number(1, 20)), m.limit(limit));
        };
        while (!open.empty()) {
            Goal goal{.must = wish(0), .prefers = {both(wish(Number(1, 20)), moves), wish(slightly())}};
            const auto [found, level] = find(goal, start, wish(0, &group_.restrictions));
            const std::size_t before = open.size();
            if (found && take(found, goal.must)) {
                const Number margin = level == goal.prefers.size() ? 0 : slightly();
                close_targets(open, limit, margin);
            }
            if (open.size() == before) {
                for (const Target target : found.outcome == Outcome::impossible ? std::vector<Target>() : open) {
                    miss(Cover::limits, found,
                         fmt::format("{} on {} in the state {}", name_of_limit(model_, limit), spell(model_, target),
                                     name_of(state)));
                }
                return;
            }
        }
    }

    void close_targets(std::vector<Target>& open, std::size_t limit, const Number& margin) {
        Formulas scratch;
        Moment now = moment_of(scratch, script_.layer().active());
        std::erase_if(open, [&](Target target) {
            if (is_enforced(now, limit, target, margin) != Formulas::yes) {
                return false;
            }
            script_.probe(target);
            mark(Cover::limits);
            if (margin > 0 && shown_.emplace(limit, scratch[now.limit(limit)].number).second) {
                script_.probe_closely(target);
                probe_bystanders(limit);
            }
            return true;
        });
    }

    /// Returns whether the boundary was seen in an output.
    bool cover_boundary(const Goal& goal) {
        const auto [found, level] = find(goal, anywhere_);
        const bool is_preferred = level < goal.prefers.size();
        if (found && goal.is_in_band && fresh_starts_ < most_fresh_starts) {
            ++fresh_starts_;
            script_.start_test();
        }
        if (!found || !take(found, is_preferred ? both(goal.must, goal.prefers[level]) : goal.must)) {
            if (!goal.is_extra && found.outcome != Outcome::impossible) {
                miss(Cover::all, found, goal.name);
            }
            return false;
        }
        probe_targets(goal.restriction);
        if (goal.is_in_band) {
            const Restriction& restriction = model_.restrictions[goal.restriction];
            for (const std::size_t sensor : dependencies_.read_for(restriction.limits.front())) {
                send_bad_values(script_, model_, sensor, {model_.limits[restriction.limits.front()].targets.front()});
                probe_targets(goal.restriction);
            }
        }
        if (!goal.is_extra) {
            mark(Cover::all);
        }
        return is_preferred;
    }

    /// Also returns the place of the preference that is met. Most goals either meet the first, or are impossible, which
    /// a weaker wish that is quick to decide may show.
    std::pair<Found, std::size_t> find(const Goal& goal, Formula start, const Wish& weaker = {}) {
        budget_.poll([&] { return fmt::format("writing tests: {} covered", counted(coverage_.marks.size(), "goal")); });
        if (!goal.prefers.empty() && !goal.is_extra) {
            if (Found best = finder_.find_near(both(goal.must, goal.prefers.front()), start)) {
                return {std::move(best), 0};
            }
        }
        if (weaker && finder_.rules_out(weaker, start)) {
            return {};
        }
        Found plain =
            goal.is_extra && !goal.is_wide ? finder_.find_near(goal.must, start) : finder_.find(goal.must, start);
        for (std::size_t level = 0; plain && level < goal.prefers.size(); ++level) {
            if (Found better = finder_.find_near(both(goal.must, goal.prefers[level]), start)) {
                return {std::move(better), level};
            }
        }
        return {std::move(plain), goal.prefers.size()};
    }

    /// Takes the step from where the test is if that will do, or else after a way from rest or from a reset.
    bool take(const Found& found, const Wish& wish) {
        const auto is_ready = [&] {
            Formulas scratch;
            Moment next = moment_of(scratch, script_.layer().active(), &found.readings);
            return wish(next) == Formulas::yes;
        };
        std::vector<const Readings*> way;  // from its end
        const auto place = places_.find(found.before);
        for (const Reached* at = place == places_.end() ? nullptr : place->second;
             at != nullptr && std::ranges::count(at->state, true) > 0; at = at->from ? &states_[*at->from] : nullptr) {
            way.push_back(&at->step.readings);
        }
        for (int tries = 0; !is_ready(); ++tries) {
            if (tries == 3) {
                return false;
            }
            if (tries == 2) {
                way.clear();  // it may have switched on restrictions of another part
            }
            if (tries > 0) {
                script_.start_test();
            } else if (way.empty() || std::ranges::count(script_.layer().active(), true) > 0) {
                go(finder_.rest());
            }
            for (const Readings* readings : std::views::reverse(way)) {
                go(*readings);
            }
        }
        go(found.readings);
        return true;
    }

    void go(const Readings& readings) {
        script_.set(readings);
        script_.probe(model_.limits[model_.restrictions[group_.restrictions.front()].limits.front()].targets.front());
    }

    /// A step without variables, by default on the test's last readings.
    Moment moment_of(Formulas& f, const Activation& before, const Readings* readings = nullptr) const {
        return {dependencies_, f,
                [&, readings](std::size_t sensor) {
                    return f.number(readings != nullptr ? (*readings)[sensor]
                                                        : script_.layer().readings()[sensor].value_or(0));
                },
                [&](std::size_t restriction) { return Formulas::truth(before[restriction]); }};
    }

    void probe_targets(std::size_t restriction) {
        for (const std::size_t limit : model_.restrictions[restriction].limits) {
            std::ranges::for_each(model_.limits[limit].targets, [&](Target target) { script_.probe(target); });
        }
    }

    /// The targets that a limit must leave alone, of which the other movements of its own objects are always taken.
    void probe_bystanders(std::optional<std::size_t> limit = {}) {
        for (const Target target : limit ? model_.limits[*limit].targets : std::vector<Target>()) {
            script_.probe(Target::numbered(target.number() ^ 1));
        }
        for (std::size_t count = 0; count < (limit ? std::min(model_.targets(), most_bystanders) : model_.targets());
             ++count) {
            bystander_ = (bystander_ + 1) % model_.targets();
            script_.probe(Target::numbered(bystander_));
        }
    }

    void mark(Cover sort) {
        ++coverage_.totals[static_cast<std::size_t>(sort)];
        coverage_.marks.push_back({sort, script_.test(), script_.length()});
    }

    void miss(Cover sort, const Found& found, std::string name) {
        ++coverage_.totals[static_cast<std::size_t>(sort)];
        coverage_.has_untested_goal |= sort != Cover::all;
        coverage_[found                                 ? Gap::not_reached
                  : found.outcome == Outcome::undecided ? Gap::undecided
                                                        : Gap::too_narrow]
            .push_back(std::move(name));
    }

    std::string name_of(const State& state) const {
        std::vector<std::string> names;
        for (std::size_t member = 0; member < state.size(); ++member) {
            if (state[member]) {
                names.push_back(model_.restrictions[group_.restrictions[member]].name);
            }
        }
        return names.empty()
                   ? "in which " + model_.restrictions[group_.restrictions.front()].name + " and its group are off"
                   : "{" + listed(names, "and") + "}";
    }

    const Model& model_;
    Script& script_;
    Coverage& coverage_;
    Budget& budget_;
    Dependencies dependencies_;
    Solver solver_;
    Finder finder_;
    std::map<std::size_t, Number> shown_;  // limits, with the first value that an output showed
    std::size_t bystander_ = 0;
    std::size_t fresh_starts_ = 0;

    // Of the group at hand
    Group group_;
    std::vector<Reached> states_;
    std::map<State, const Reached*> places_;
    Formula anywhere_ = Formulas::no;  // the step starts in a state that a test can reach
};

}  // namespace

MadeSuite make_suite(const Model& model, Cover cover, Budget& budget) {
    MadeSuite made{.coverage = {cover}};
    Script script(model);
    made.stopped = until_stopped([&] {
        try {
            Maker(model, script, made.coverage, budget).write();
        } catch (const Undecided& undecided) {
            throw Stopped(std::string("because ") + undecided.what());
        }
    });
    made.suite = script.take();
    return made;
}

}  // namespace lockstep::motion
