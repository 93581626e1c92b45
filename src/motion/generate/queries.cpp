// Each query stands alone and asks about the whole of a target, with none of the short cuts that `check` takes.
//
// An activation state of k restrictions is reached in at most k steps, and to repeat a step changes nothing. So the
// states that can be reached are the first, and those after exactly k steps.

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "generate/names.hpp"
#include "motion/check/violations.hpp"
#include "motion/generate/smt_text.hpp"
#include "motion/generate/targets.hpp"
#include "motion/language/words.hpp"

namespace lockstep::motion {
namespace {

/// A query grows with the square of its restrictions that have a `deactivation`.
constexpr std::size_t most_unrolled = 400;
constexpr std::size_t most_bytes = std::size_t{256} << 20;

constexpr std::array meanings{"a divisor is zero where it is evaluated", "the absolute limit in force is negative",
                              "the relative limit in force is outside [0, 1]",
                              "bringing a pair closer raises or lifts a limit in force",
                              "for some predefined readings, every choice of the user leaves the movement stopped"};

/// The last step of a run of any length, as far as a slice sees it.
class Unrolling {
  public:
    Unrolling(const Dependencies& dependencies, Slice slice) : model_(dependencies.model()), slice_(std::move(slice)) {
        Numbers latching = slice_.restrictions;
        std::erase_if(latching, [&](std::size_t number) { return !model_.restrictions[number].deactivation; });
        if (latching.size() > most_unrolled) {
            throw InputError(model_.restrictions[latching.back()].location,
                             fmt::format("one query would unroll {} with a deactivation, and smt2 takes {}",
                                         counted(latching.size(), "restriction"), most_unrolled),
                             "'check' decides such models without unrolling them");
        }
        const Slice earlier = dependencies.slice({}, latching);
        std::map<std::size_t, Formula> state;
        const auto add_step = [&](const std::string& suffix) -> Moment& {
            const auto reading = [this, suffix](std::size_t sensor) {
                return f_.real(spell_sensor(model_, sensor) + suffix);
            };
            return steps_.emplace_back(dependencies, f_, reading, [state](std::size_t restriction) {
                return state.empty() ? Formulas::no : state.at(restriction);
            });
        };
        for (std::size_t step = 1; step <= latching.size(); ++step) {
            const std::string suffix = fmt::format(" in step {}", step);
            Moment& moment = add_step(suffix);
            possible_before_.push_back(moment.possible(earlier));
            for (const std::size_t number : latching) {
                state[number] = name(moment.active(number), model_.restrictions[number].name + " is active" + suffix);
            }
        }
        const Formula has_past = f_.boolean("there were earlier steps");
        for (auto& [number, formula] : state) {
            formula = name(f_.all({has_past, formula}), model_.restrictions[number].name + " was active");
        }
        name_parts(add_step(""), "");
    }

    Moment& now() { return steps_.back(); }

    std::string ask(std::string_view meaning, Formula goal) {
        query_.facts = {{std::string(meaning), goal}};
        if (goal != Formulas::no) {
            query_.facts.insert(query_.facts.begin(),
                                {{"the readings of the earlier steps are possible", f_.all(possible_before_)},
                                 {"the readings are in range and meet the assumptions", now().possible(slice_)}});
        }
        return smt_text(f_, query_);
    }

    Formula violation(Pattern pattern) {
        std::vector<Formula> ways;
        if (pattern == Pattern::defined) {
            for (const std::size_t limit : slice_.limits) {
                ways.push_back(is_to_blame(pattern, limit, {}, now()));
            }
        } else if (pattern == Pattern::monotone) {
            const Formula bound = f_.real("a bound");
            Numbers pairs;
            for (const std::size_t limit : slice_.limits) {
                std::ranges::copy(pairs_read_by(limit, now().dependencies()), std::back_inserter(pairs));
            }
            for (const std::size_t pair : as_set(std::move(pairs))) {
                ways.push_back(is_raised(pair, bound));
            }
        } else if (pattern == Pattern::deadlock) {
            return is_deadlock();
        } else {
            const Kind kind = pattern == Pattern::absolute_range ? Kind::absolute : Kind::relative;
            ways.push_back(now().some_below(slice_.limits, kind, f_.number(0), false));
            if (kind == Kind::relative) {
                ways.push_back(f_.all({now().least(slice_.limits, kind).exists,
                                       f_.negation(now().some_below(slice_.limits, kind, f_.number(1), true))}));
            }
        }
        return f_.any(std::move(ways));
    }

  private:
    Formula name(Formula formula, const std::string& text) {
        query_.names.try_emplace(formula, text);
        return formula;
    }

    void name_parts(Moment& moment, const std::string& suffix) {
        for (const std::size_t number : slice_.restrictions) {
            name(moment.active(number), model_.restrictions[number].name + " is active" + suffix);
        }
        for (const std::size_t number : slice_.limits) {
            const Limit& limit = model_.limits[number];
            name(moment.limit(number), fmt::format("limit of {} at {}{}", model_.restrictions[limit.restriction].name,
                                                   generate::origin_of(limit.location), suffix));
        }
    }

    /// A limit in force is at most the bound, and with the pair closer it is not.
    Formula is_raised(std::size_t pair, Formula bound) {
        const std::vector<std::size_t>& objects = model_.sensors[pair].objects;
        Closer closer(now(), pair);
        name_parts(closer.moment, fmt::format(" with {} closer to {}", model_.objects[objects[0]].name,
                                              model_.objects[objects[1]].name));
        std::vector<Formula> ways;
        ways.reserve(kinds.size());
        for (const Kind kind : kinds) {
            ways.push_back(f_.all({now().some_below(slice_.limits, kind, bound, true),
                                   f_.negation(closer.moment.some_below(slice_.limits, kind, bound, true))}));
        }
        return f_.all({closer.possible(slice_), f_.any(std::move(ways))});
    }

    Formula is_deadlock() {
        std::vector<Formula> variables;
        Moment chosen = with_choice(now(), [&](std::size_t sensor) {
            return variables.emplace_back(f_.real(spell_sensor(model_, sensor) + " as chosen"));
        });
        name_parts(chosen, " as chosen");
        const Formula is_in_vain = f_.implies(chosen.possible(slice_), stops(chosen, slice_.limits));
        return f_.all({stops(now(), slice_.limits), f_.forall(variables, is_in_vain)});
    }

    const Model& model_;
    Slice slice_;
    Formulas f_;
    std::deque<Moment> steps_;
    std::vector<Formula> possible_before_;
    Query query_;
};

}  // namespace

std::string query_name(const Model& model, const Result& instance) {
    return instance.pattern == Pattern::own
               ? "property " + absl::StrReplaceAll(printable(model.properties[instance.property].name),
                                                   {{"\"", "'"}, {"\\", "/"}})
               : fmt::format("{} {}", spell(model, instance.target),
                             pattern_names[static_cast<std::size_t>(instance.pattern)]);
}

generate::Artifact to_queries(const Model& model) {
    std::string text = fmt::format(
        "; {}\n; Each query prints its name and then its answer. Numbers are in millimetres, degrees and seconds.\n",
        banner_of(model));
    const auto add = [&](std::string_view name, std::string_view outcome, const std::string& query) {
        text += fmt::format("\n; {0}: sat means that {1}.\n(echo \"{0}\")\n{2}(check-sat)\n(reset)\n", name, outcome,
                            query);
        if (text.size() > most_bytes) {
            throw InputError::in_file(model.source->name(), "its queries take more than " + format_bytes(most_bytes),
                                      "'check' decides such models without writing them");
        }
    };
    const Dependencies dependencies(model);
    Slice whole{.sensors = Numbers(model.sensors.size()), .assumptions = Numbers(model.assumptions.size())};
    std::iota(whole.sensors.begin(), whole.sensors.end(), 0);
    std::iota(whole.assumptions.begin(), whole.assumptions.end(), 0);
    add(assumptions_query, "some readings meet them, without which the other answers say nothing",
        Unrolling(dependencies, whole).ask("", Formulas::yes));
    for (std::size_t number = 0; number < model.targets(); ++number) {
        const Target target = Target::numbered(number);
        Unrolling run(dependencies, dependencies.slice(dependencies.limits_on(target)));
        for (std::size_t place = 0; place < meanings.size(); ++place) {
            const auto pattern = static_cast<Pattern>(place);
            add(query_name(model, {pattern, target}), "it is violated",
                run.ask(meanings.at(place), run.violation(pattern)));
        }
    }
    for (std::size_t number = 0; number < model.properties.size(); ++number) {
        const Property& property = model.properties[number];
        Unrolling run(dependencies, dependencies.slice_for(property.condition));
        const Formula goal = run.now().formulas().is(run.now().holds(property.condition), property.is_goal);
        add(query_name(model, {.pattern = Pattern::own, .property = number}),
            property.is_goal ? "it holds" : "it is violated",
            run.ask(fmt::format("the condition at {} {}", generate::origin_of(property.location),
                                property.is_goal ? "holds" : "does not hold"),
                    goal));
    }
    return {.files = {{stem_of(model) + ".smt2", std::move(text)}}};
}

}  // namespace lockstep::motion
