#include "motion/testing/goals.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "motion/language/expressions.hpp"
#include "motion/language/words.hpp"

namespace lockstep::motion {
namespace {

using Op = Expr::Op;

/// On the target, the limit would show if it applied.
Formula would_show(Moment& m, std::size_t limit, const Numbers& rivals, const Number& margin) {
    Formulas& f = m.formulas();
    const Kind kind = m.model().limits[limit].kind;
    const Formula zero = f.number(0);
    const Formula given = m.limit(limit);
    const Formula bound = margin == 0 ? given : f.add(f.choice(f.less(given, zero), zero, given), f.number(margin));
    const Kind other = kind == Kind::absolute ? Kind::relative : Kind::absolute;
    return f.all({f.negation(m.some_below(rivals, kind, bound, false)),
                  f.negation(m.some_below(rivals, other, f.number(margin), true)),
                  kind == Kind::relative ? f.less(bound, f.number(1)) : Formulas::yes});
}

/// Whether the restriction is active makes a difference to some output.
Formula is_observable(Moment& m, std::size_t restriction) {
    std::vector<Formula> ways;
    for (const std::size_t limit : m.model().restrictions[restriction].limits) {
        for (const Target target : m.model().limits[limit].targets) {
            Numbers rivals = m.dependencies().limits_on(target);
            std::erase_if(rivals,
                          [&](std::size_t rival) { return m.model().limits[rival].restriction == restriction; });
            ways.push_back(would_show(m, limit, rivals, slightly()));
        }
    }
    return m.formulas().any(std::move(ways));
}

/// The condition is defined, and would come out otherwise if the comparison did.
Formula decides(Moment& m, ExprId condition, ExprId comparison) {
    Formulas& f = m.formulas();
    std::map<ExprId, Formula> flipped{{comparison, f.negation(m.value(comparison))}};
    for (const ExprId id : parts_of(m.model(), condition)) {
        const Expr& part = m.model().exprs[id];
        if (std::ranges::any_of(part.operands, [&](ExprId operand) { return flipped.contains(operand); })) {
            std::vector<Formula> values(part.operands.size());
            std::ranges::transform(part.operands, values.begin(), [&](ExprId operand) {
                return flipped.contains(operand) ? flipped[operand] : m.value(operand);
            });
            flipped[id] = part.op == Op::negation      ? f.negation(values.front())
                          : part.op == Op::conjunction ? f.all(values)
                                                       : f.any(values);
        }
    }
    const Formula was = m.value(condition);
    return f.all({f.negation(m.undefined(condition)), f.any({was, flipped[condition]}),
                  f.negation(f.all({was, flipped[condition]}))});
}

/// By how much one operand of a `min` or `max` is over the best of the others.
Formula lead_of(Moment& m, const Expr& expr, std::size_t place) {
    Formulas& f = m.formulas();
    const std::size_t size = expr.operands.size();
    Formula best = m.value(expr.operands[(place + 1) % size]);
    for (std::size_t other = 2; other < size; ++other) {
        const Formula next = m.value(expr.operands[(place + other) % size]);
        best = f.choice(f.is(f.less(best, next), expr.op == Op::min), best, next);
    }
    return f.subtract(m.value(expr.operands[place]), best);
}

Wish shows_somewhere(std::size_t limit) {
    return [=](Moment& m) {
        std::vector<Formula> ways;
        for (const Target target : m.model().limits[limit].targets) {
            ways.push_back(is_enforced(m, limit, target, slightly()));
        }
        return m.formulas().any(std::move(ways));
    };
}

/// Where a real changes its sign.
struct Edge {
    std::string name;
    Wish gap;
    Dimension dimension;
    Wish matters;
    Wish shows;
};

class Collector {
  public:
    Collector(std::size_t restriction, const Group& group, const Dependencies& dependencies)
        : dependencies_(dependencies), model_(dependencies.model()), group_(group), restriction_(restriction) {}

    std::vector<Goal> all() {
        const Restriction& own = model_.restrictions[restriction_];
        add_condition(own.activation, true);
        if (own.deactivation) {
            add_condition(*own.deactivation, false);
            add_hysteresis(*own.deactivation);
        }
        for (const std::size_t limit : own.limits) {
            add_shape(limit);
            add_rivals(limit);
        }
        return std::move(goals_);
    }

  private:
    Goal& add(std::string name, Wish must, std::vector<Wish> prefers) {
        return goals_.emplace_back(Goal{std::move(name), std::move(must), std::move(prefers), restriction_});
    }

    void add_extra(Wish must, std::vector<Wish> prefers = {}) {
        add({}, std::move(must), std::move(prefers)).is_extra = true;
    }

    std::string name_of(const char* sort, ExprId expr) const {
        const Position place = model_.exprs[expr].location.position();
        return fmt::format("the {} at {}:{} in {}", sort, place.line, place.column,
                           model_.restrictions[restriction_].name);
    }

    /// A side that nothing shows close to the edge is also tried further out.
    void add_side(const Edge& edge, int sign) {
        const auto within = [&](const Number& reach) -> Wish {
            return [=, gap = edge.gap](Moment& m) {
                Formulas& f = m.formulas();
                const Formula size = f.multiply(f.number(sign), gap(m));
                return f.all({f.less(f.number(0), size), f.less_equal(size, f.number(reach))});
            };
        };
        const Number step = power_of_ten(edge.dimension == Dimension() ? -4 : -2);
        add("one side of " + edge.name, both(edge.matters, within(step)), {edge.shows});
        add_extra(both(both(edge.matters, edge.shows), within(step * 1'000'000)),
                  {within(step * 100), within(step * 1000), within(step * 10'000)});
    }

    void add_edge(const Edge& edge) {
        add_side(edge, -1);
        add_side(edge, 1);
        const Wish is_on = [gap = edge.gap](Moment& m) { return m.formulas().equal(gap(m), m.formulas().number(0)); };
        add_extra(both(both(edge.matters, edge.shows), is_on));
    }

    void add_divisors(ExprId whole, const Wish& matters, const Wish& shows) {
        for (const ExprId id : parts_of(model_, whole)) {
            if (model_.exprs[id].op == Op::divide) {
                const ExprId divisor = model_.exprs[id].operands[1];
                add_edge({name_of("divisor", divisor), [=](Moment& m) { return m.value(divisor); },
                          model_.exprs[divisor].dimension, matters, shows});
            }
        }
    }

    void add_condition(ExprId condition, bool activates) {
        const std::size_t own = restriction_;
        const std::optional<ExprId> deactivation = model_.restrictions[own].deactivation;
        const Wish counts = [=](Moment& m) {
            Formulas& f = m.formulas();
            return !activates     ? f.all({m.was_active(own), f.negation(m.switches_on(own))})
                   : deactivation ? f.implies(m.was_active(own), m.holds(*deactivation))
                                  : Formulas::yes;
        };
        // Without hysteresis it is switched off from being on, to show that it has none.
        const Wish shows = [=](Moment& m) {
            Formulas& f = m.formulas();
            return f.all(
                {is_observable(m, own), deactivation ? Formulas::yes : f.any({m.active(own), m.was_active(own)})});
        };
        for (const ExprId id : parts_of(model_, condition)) {
            if (const Expr& part = model_.exprs[id]; is_comparison(part)) {
                add_branches({name_of("comparison", id),
                              [&part](Moment& m) {
                                  return m.formulas().subtract(m.value(part.operands[0]), m.value(part.operands[1]));
                              },
                              model_.exprs[part.operands[0]].dimension,
                              both(counts, [=](Moment& m) { return decides(m, condition, id); }), shows},
                             id);
            }
        }
        add_divisors(condition, counts, shows);
    }

    void add_hysteresis(ExprId deactivation) {
        const std::size_t own = restriction_;
        const Wish shows = [=](Moment& m) { return is_observable(m, own); };
        for (const bool was_active : {true, false}) {
            const Wish stays = [=](Moment& m) {
                Formulas& f = m.formulas();
                return f.all({f.is(m.was_active(own), was_active), f.negation(m.switches_on(own)),
                              f.negation(m.switches_off(own))});
            };
            add(fmt::format("{} staying {}", model_.restrictions[own].name, was_active ? "on" : "off"), stays, {shows})
                .is_in_band = true;
        }
        add_extra(both(shows, [=](Moment& m) {
            return m.formulas().all({m.was_active(own), m.switches_on(own), m.holds(deactivation)});
        }));
    }

    /// Where the limit's value has a corner, or starts to stop or to restrict.
    void add_shape(std::size_t number) {
        const Limit& limit = model_.limits[number];
        const Wish applies = [=](Moment& m) { return m.applies(number); };
        const Wish shows = shows_somewhere(number);
        for (int level = 0; level <= (limit.kind == Kind::relative ? 1 : 0); ++level) {
            add_edge({fmt::format("where {} is {}", name_of_limit(model_, number), level),
                      [=](Moment& m) { return m.formulas().subtract(m.limit(number), m.formulas().number(level)); },
                      model_.exprs[limit.value].dimension, applies, shows});
        }
        for (const Edge& corner : corners_in(limit.value, applies, shows)) {
            add_edge(corner);
        }
        add_divisors(limit.value, applies, shows);
    }

    /// Where an `abs`, a `min` or a `max` in the expression turns.
    std::vector<Edge> corners_in(ExprId whole, const Wish& matters, const Wish& shows) const {
        std::vector<Edge> corners;
        for (const ExprId id : parts_of(model_, whole)) {
            const Expr& part = model_.exprs[id];
            if (part.op == Op::abs) {
                corners.push_back({name_of("corner", id), [&part](Moment& m) { return m.value(part.operands[0]); },
                                   part.dimension, matters, shows});
            }
            const std::size_t size = part.op == Op::min || part.op == Op::max ? part.operands.size() : 0;
            for (std::size_t place = size == 2 ? 1 : 0; place < size; ++place) {
                corners.push_back({name_of("corner", part.operands[place]),
                                   [=, &part](Moment& m) { return lead_of(m, part, place); }, part.dimension, matters,
                                   shows});
            }
        }
        return corners;
    }

    /// The edge once more on each side of each corner in the expression, since it may lie on both.
    void add_branches(const Edge& edge, ExprId whole) {
        const std::size_t first = goals_.size();
        for (const Edge& corner : corners_in(whole, {}, {})) {
            for (const bool is_negative : {true, false}) {
                Edge branch = edge;
                branch.matters = both(edge.matters, [=](Moment& m) {
                    Formulas& f = m.formulas();
                    return f.is(f.less(corner.gap(m), f.number(0)), is_negative);
                });
                branch.name += fmt::format(", {} {}", is_negative ? "before" : "past", corner.name);
                add_edge(branch);
            }
        }
        if (goals_.size() == first) {
            add_edge(edge);
        }
    }

    /// It takes over from each limit of its group, and prevails over the nearest limits of other groups.
    void add_rivals(std::size_t number) {
        const Limit& limit = model_.limits[number];
        std::map<std::size_t, Target> inside;
        std::map<std::size_t, Target> outside;
        for (const Target target : limit.targets) {
            Numbers others;
            for (const std::size_t rival : dependencies_.limits_on(target)) {
                if (!std::ranges::binary_search(group_.restrictions, model_.limits[rival].restriction)) {
                    others.push_back(rival);
                } else if (rival != number && model_.limits[rival].kind == limit.kind) {
                    inside.emplace(rival, target);
                }
            }
            if (!others.empty() && outside.size() < 2) {
                const std::size_t next = std::ranges::upper_bound(others, number) - others.begin();
                outside.emplace(others[next % others.size()], target);
                outside.emplace(others[(next + others.size() - 1) % others.size()], target);
            }
        }
        const auto prevails = [&](std::size_t rival, Target target, const Number& margin) -> Wish {
            return
                [=](Moment& m) { return m.formulas().all({m.applies(rival), is_enforced(m, number, target, margin)}); };
        };
        for (const std::pair<const std::size_t, Target>& rival : inside) {
            add_side(
                {fmt::format("where {} meets {}", name_of_limit(model_, number), name_of_limit(model_, rival.first)),
                 [=](Moment& m) { return m.formulas().subtract(m.limit(rival.first), m.limit(number)); },
                 model_.exprs[limit.value].dimension,
                 [=](Moment& m) { return m.formulas().all({m.applies(number), m.applies(rival.first)}); },
                 prevails(rival.first, rival.second, slightly())},
                1);
        }
        for (const auto& [rival, target] : outside) {
            add_extra(prevails(rival, target, Number(1, 20)));
            goals_.back().is_wide = true;
        }
    }

    const Dependencies& dependencies_;
    const Model& model_;
    const Group& group_;
    std::size_t restriction_;
    std::vector<Goal> goals_;
};

}  // namespace

Number slightly() { return {1, 50'000}; }

Wish both(const Wish& a, const Wish& b) {
    return [=](Moment& m) { return m.formulas().all({a(m), b(m)}); };
}

Formula is_enforced(Moment& moment, std::size_t limit, Target target, const Number& margin,
                    const Numbers* restrictions) {
    Numbers rivals = moment.dependencies().limits_on(target);
    std::erase_if(rivals, [&](std::size_t rival) {
        return rival == limit || (restrictions != nullptr &&
                                  !std::ranges::binary_search(*restrictions, moment.model().limits[rival].restriction));
    });
    return moment.formulas().all({moment.applies(limit), would_show(moment, limit, rivals, margin)});
}

Goal second_point(const Model& model, std::size_t limit, const Number& first) {
    const Wish differs = [=](Moment& m) {
        Formulas& f = m.formulas();
        const Formula value = m.limit(limit);
        return f.all({f.less(f.number(0), value),
                      f.any({f.less(value, f.number(first * 9 / 10)), f.less(f.number(first * 11 / 10), value)})});
    };
    return {.must = both(differs, shows_somewhere(limit)),
            .restriction = model.limits[limit].restriction,
            .is_extra = true};
}

std::vector<Goal> boundaries_of(std::size_t restriction, const Group& group, const Dependencies& dependencies) {
    return Collector(restriction, group, dependencies).all();
}

std::string name_of_limit(const Model& model, std::size_t limit) {
    const Limit& own = model.limits[limit];
    return fmt::format("the {} limit of {} on line {}", kind_names[static_cast<std::size_t>(own.kind)],
                       model.restrictions[own.restriction].name, own.location.position().line);
}

}  // namespace lockstep::motion
