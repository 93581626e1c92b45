// Masking, repairs, comparison and plots, each against the interpreter on random models.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "motion/advice/advice.hpp"
#include "motion/advice/plots.hpp"
#include "motion/compare/compare.hpp"
#include "motion/language/interpreter.hpp"
#include "motion/language/read.hpp"
#include "motion/language/words.hpp"
#include "motion/random/random_models.hpp"

namespace lockstep::motion {
namespace {

Model advised_model(const std::string& text) {
    Diagnostics diagnostics;
    return read_model(Source::from_text("m.motion", text), diagnostics);
}

/// Readings by the names of their sensors, close together as far as the thresholds go.
using Named = std::map<std::string, Number>;

std::vector<Named> grid_for(const std::vector<Model>& models) {
    std::vector<Named> points(1);
    for (const Model& model : models) {
        for (std::size_t sensor = 0; sensor < model.sensors.size(); ++sensor) {
            const std::string name = spell_sensor(model, sensor);
            if (points.front().contains(name)) {
                continue;
            }
            for (Named point : std::exchange(points, {})) {
                for (Number& value = point[name]; value < 1000;
                     value += value < 40 ? Number(5, 2) : Number(2 * value)) {
                    points.push_back(point);
                }
            }
        }
    }
    return points;
}

/// Takes each step on the grid, in all the models at once, from each state that such steps reach.
void walk(const std::vector<Model>& models, const std::function<void(const std::vector<Situation>&)>& visit) {
    std::vector<std::vector<Activation>> work(1);
    std::vector<std::vector<Readings>> steps;
    for (const Named& point : grid_for(models)) {
        steps.emplace_back();
        for (const Model& model : models) {
            Readings& readings = steps.back().emplace_back();
            for (std::size_t sensor = 0; sensor < model.sensors.size(); ++sensor) {
                readings.push_back(point.at(spell_sensor(model, sensor)));
            }
        }
    }
    for (const Model& model : models) {
        work.front().emplace_back(model.restrictions.size());
    }
    for (std::size_t next = 0; next < work.size(); ++next) {
        for (const std::vector<Readings>& readings : steps) {
            std::vector<Situation> after;
            std::vector<Activation> state;
            for (std::size_t side = 0; side < models.size(); ++side) {
                after.push_back(step(models[side], work[next][side], readings[side]));
                Activation& kept = state.emplace_back(after.back().active);
                for (std::size_t number = 0; number < kept.size(); ++number) {
                    kept[number] = kept[number] && models[side].restrictions[number].deactivation;
                }
            }
            visit(after);
            if (std::ranges::count(work, state) == 0) {
                work.push_back(state);
            }
        }
    }
}

/// Whether the restriction has a limit below all those of the rivals.
bool is_strictest(const Model& model, const Situation& situation, std::size_t number, const Numbers& rivals) {
    const auto value = [&](const Limit& limit) { return evaluate(model, limit.value, situation).value_or(0); };
    return situation.active[number] && std::ranges::any_of(model.restrictions[number].limits, [&](std::size_t place) {
               const Limit& own = model.limits[place];
               return std::ranges::any_of(own.targets, [&](Target target) {
                   return std::ranges::none_of(model.limits, [&](const Limit& other) {
                       return other.restriction != number && std::ranges::count(rivals, other.restriction) > 0 &&
                              situation.active[other.restriction] && other.kind == own.kind &&
                              std::ranges::count(other.targets, target) > 0 && value(other) <= value(own);
                   });
               });
           });
}

TEST(MotionAdvice, IdleRestrictionsAreThoseOfTheGrid) {
    Budget budget;
    std::map<Idle::Why, int> seen;
    for (std::uint64_t seed = 0; seed < 80; ++seed) {
        Random random(seed);
        const std::string text =
            random_model(random,
                         {.restrictions = 7, .sensors = 2, .hysteresis = true, .several_targets = seed % 3 == 0})
                .text;
        SCOPED_TRACE(text);
        const Model model = advised_model(text);
        std::vector<Situation> all;
        walk({model}, [&](const std::vector<Situation>& after) { all.push_back(after.front()); });
        const auto can_win = [&](std::size_t number, const Numbers& rivals) {
            return std::ranges::any_of(all,
                                       [&](const Situation& one) { return is_strictest(model, one, number, rivals); });
        };
        const std::vector<Idle> idle = find_idle(model, budget).idle;
        for (std::size_t number = 0; number < model.restrictions.size(); ++number) {
            const auto found = std::ranges::find(idle, number, &Idle::restriction);
            ASSERT_EQ(found == idle.end(), can_win(number, {0, 1, 2, 3, 4, 5, 6})) << number;
            if (found == idle.end()) {
                continue;
            }
            ++seen[found->why];
            EXPECT_EQ(found->why, can_win(number, {}) ? Idle::Why::always_masked : Idle::Why::never_active);
            EXPECT_FALSE(can_win(number, found->masked_by));
            for (const std::size_t masker : found->masked_by) {
                Numbers fewer = found->masked_by;
                std::erase(fewer, masker);
                EXPECT_TRUE(can_win(number, fewer)) << number << " needs no " << masker;
            }
        }
    }
    EXPECT_GT(seen[Idle::Why::never_active], 5);
    EXPECT_GT(seen[Idle::Why::always_masked], 5);
}

/// As a user would make the edits.
std::string edited(const Model& model, std::vector<Edit> edits) {
    std::ranges::sort(edits, std::greater(), [&](const Edit& edit) { return model.exprs[edit.expr].location.begin; });
    std::string text(model.source->text());
    for (const Edit& edit : edits) {
        const Location& old = model.exprs[edit.expr].location;
        std::string form = edit.form;
        if (const std::size_t dots = form.find("..."); dots != std::string::npos) {
            form.replace(dots, 3, old.text());
        }
        text.replace(old.begin, old.end - old.begin, form);
    }
    return text;
}

TEST(MotionAdvice, ARepairedTextIsNoLongerBlamed) {
    Budget budget;
    std::set<Pattern> repaired;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        Random random(seed);
        const Model model =
            advised_model(random_model(random, {.hysteresis = true, .zero_divisors = seed % 3 == 0}).text);
        for (const Repair& repair : find_repairs(model, check(model, budget), budget)) {
            for (const std::vector<Edit>& way : repair.ways) {
                const std::string text = edited(model, way);
                SCOPED_TRACE(fmt::format("{}\nbecomes\n{}", model.source->text(), text));
                repaired.insert(repair.pattern);
                for (const Result& result : check(advised_model(text), budget).results) {
                    EXPECT_TRUE(result.pattern != repair.pattern ||
                                std::ranges::count(result.witnesses, Numbers{repair.limit}, &Witness::limits) == 0);
                }
            }
        }
    }
    EXPECT_EQ(repaired.size(), 5);
}

Situation after(const Model& model, const Run& run) {
    Situation last{.active = Activation(model.restrictions.size())};
    for (const Readings& readings : run) {
        last = step(model, last.active, readings);
    }
    return last;
}

TEST(MotionCompare, FindsEachDifferenceOnTheGridAndNoFalseOne) {
    Budget budget;
    std::map<Verdict, int> seen;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
        Random random(seed);
        const notations::RandomModel drawn =
            random_model(random, {.restrictions = 5, .sensors = 2, .hysteresis = true, .extremes = seed % 2 == 0});
        const std::vector<notations::RandomModel> others = drawn.simplified();
        std::vector<Model> models;
        try {
            models = {advised_model(drawn.text), advised_model(random.pick(others).text)};
        } catch (const InputError&) {
            continue;
        }
        if (models[0].objects.size() != models[1].objects.size()) {
            continue;
        }
        std::swap(models[0], models[seed / 2 % 2]);
        SCOPED_TRACE(fmt::format("{}\nand\n{}", models[0].source->text(), models[1].source->text()));
        Diagnostics diagnostics;
        const Comparison comparison = compare(models[0], models[1], budget, diagnostics);
        ++seen[comparison.verdict()];
        if (const std::optional<Difference>& difference = comparison.difference) {
            const auto speed = [&](std::size_t side) {
                const Difference::Side& own = difference->sides[side];
                return output(after(models[side], own.run), *own.target, {difference->request.get_d(), 0, 0});
            };
            EXPECT_NE(speed(0), speed(1));
        }
        std::set<Target> agreeing;
        for (std::size_t number = 0; number < models[0].targets(); ++number) {
            if (std::ranges::count(comparison.differing, Target::numbered(number)) == 0) {
                agreeing.insert(Target::numbered(number));
            }
        }
        bool differs = false;
        walk(models, [&](const std::vector<Situation>& both) {
            for (const Target target : agreeing) {
                for (const double length : {0.125, 4096.0}) {
                    differs =
                        differs || ((both[0].limits[target.number()][0] || both[0].limits[target.number()][1] ||
                                     both[1].limits[target.number()][0] || both[1].limits[target.number()][1]) &&
                                    output(both[0], target, {length, 0, 0}) != output(both[1], target, {length, 0, 0}));
                }
            }
        });
        EXPECT_FALSE(differs);
    }
    EXPECT_GT(seen[Verdict::pass], 10);
    EXPECT_GT(seen[Verdict::fail], 15);
    EXPECT_EQ(seen[Verdict::inconclusive], 0);
}

/// The whole model has the plot's values on the way down and up again.
void expect_true_curves(const Model& model, Target target, const Plot& plot, Readings readings) {
    for (const auto& [sensor, value] : plot.fixed) {
        readings[sensor] = value;
    }
    Situation last{.active = Activation(model.restrictions.size())};
    const auto go_to = [&](const Number& reading) {
        readings[plot.sensor] = reading;
        for (const auto& [sensor, offset] : plot.following) {
            readings[sensor] = std::max<Number>(0, reading + offset);
        }
        last = step(model, last.active, readings);
    };
    go_to(plot.falling.front().reading);
    for (const auto& [curve, way] : {std::pair{&plot.falling, -1}, std::pair{&plot.rising, 1}}) {
        for (const Plot::Point& point : *curve) {
            // Restrictions also switch between the points that are kept.
            for (int half = way < 0 ? 80 : 0; half >= 0 && half <= 80; half += way) {
                const Number between = Number(half) / 2;
                if (way * readings[plot.sensor] < way * between && way * between < way * point.reading) {
                    go_to(between);
                }
            }
            go_to(point.reading);
            const std::optional<InForce>& least = last.in_force(target, plot.kind);
            ASSERT_EQ(least ? std::optional(least->value) : std::nullopt, point.value) << point.reading;
        }
    }
}

TEST(MotionPlots, ShowTheWholeModelAndEachViolation) {
    Budget budget;
    std::size_t loops = 0;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        Random random(seed);
        const Model model = advised_model(
            random_model(random, {.restrictions = 5, .objects = 3, .hysteresis = true, .several_targets = true}).text);
        SCOPED_TRACE(model.source->text());
        const Findings findings = check(model, budget);
        const std::vector<Violation> violations = group_violations(model, findings);
        const Dependencies dependencies(model);
        Solver solver(budget);
        Explorer explorer(dependencies, solver);
        std::size_t marks = 0;
        for (std::size_t number = 0; number < model.targets(); ++number) {
            for (const Plot& plot : plots_of(Target::numbered(number), violations, explorer)) {
                expect_true_curves(model, Target::numbered(number), plot, explorer.usual());
                marks += plot.marks.size();
                loops += plot.rising.empty() ? 0 : 1;
            }
        }
        for (const Violation& violation : violations) {
            marks -= dependencies.read_for(violation.witness->limits.back()).empty() ? 0 : violation.targets.size();
        }
        EXPECT_EQ(marks, 0);
    }
    EXPECT_GT(loops, 10);
}

}  // namespace
}  // namespace lockstep::motion
