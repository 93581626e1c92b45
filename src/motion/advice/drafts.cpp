// No draft lifts a limit where it slows a movement towards a collision: that would end the violation too.

#include "motion/advice/drafts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "motion/check/confirm.hpp"
#include "motion/check/violations.hpp"
#include "motion/language/words.hpp"

namespace lockstep::motion {
namespace {

using Op = Expr::Op;
using Part = Edit::Part;

ExprId append(Model& model, Expr expr) {
    model.exprs.push_back(std::move(expr));
    return static_cast<ExprId>(model.exprs.size() - 1);
}

/// `known` starts with the replacements.
ExprId rewritten(Model& model, ExprId expr, std::map<ExprId, ExprId>& known) {
    if (!known.contains(expr)) {
        Expr copy = model.exprs[expr];
        for (ExprId& operand : copy.operands) {
            operand = rewritten(model, operand, known);
        }
        known[expr] = copy.operands == model.exprs[expr].operands ? expr : append(model, std::move(copy));
    }
    return known.at(expr);
}

Numbers conjuncts_of(const Model& model, ExprId condition) {
    Numbers parts{condition};
    for (std::size_t next = 0; next < parts.size(); ++next) {
        const Expr& part = model.exprs[parts[next]];
        std::ranges::copy_if(part.operands, std::back_inserter(parts), [&](ExprId operand) {
            return part.op == Op::conjunction && std::ranges::count(parts, operand) == 0;
        });
    }
    std::erase_if(parts, [&](std::size_t part) { return model.exprs[part].op == Op::conjunction; });
    return parts;
}

}  // namespace

Draft Drafts::draft(Pattern pattern, std::size_t limit, const Witness& witness) {
    limit_ = limit;
    last_.readings = witness.run.back();
    Draft draft;
    if (pattern == Pattern::defined) {
        guard_divisor(draft, witness);
    } else if (pattern == Pattern::monotone) {
        extend_band(draft, witness);
    } else if (pattern == Pattern::deadlock) {
        look_ahead(draft);
    } else {
        keep_in_range(draft);
    }
    return draft;
}

void Drafts::keep_in_range(Draft& draft) {
    const ExprId value = limit().value;
    const auto offer = [&](std::string form, ExprId changed) {
        draft.variants.push_back(variant({{{Part::limit, value, std::move(form)}, changed}}));
    };
    const ExprId floored = add(Op::max, {add(0), value});
    const Dimension dimension = dimension_of(limit().kind, limit().targets.front().movement);
    offer(fmt::format("max({}, ...)", spell(dependencies_.model(), 0, dimension)), floored);
    if (const auto negative = crossing(value, Op::less, add(0), "it is negative")) {
        draft.causes.push_back(negative->cause);
    }
    if (limit().kind == Kind::absolute) {
        return;
    }
    offer("min(1, ...)", add(Op::min, {add(1), value}));
    offer("min(1, max(0, ...))", add(Op::min, {add(1), floored}));
    if (const auto beyond = crossing(add(1), Op::less, value, "it is above 1")) {
        Draft::Cause& cause = draft.causes.emplace_back(beyond->cause);
        if (restriction().limits.size() == 1) {
            cause.variants = confined(add(Op::negation, {cause.where}), beyond->inside, beyond->outside);
        }
    }
}

void Drafts::guard_divisor(Draft& draft, const Witness& witness) {
    const Model& original = dependencies_.model();
    std::vector<Change> guards;
    for (const ZeroDivisor& fault : Replayed(original, witness).last.zero_divisors) {
        if (fault.restriction != limit().restriction || fault.limit.value_or(limit_) != limit_) {
            continue;
        }
        const ExprId divisor = original.exprs[fault.division].operands.back();
        const Dimension dimension = original.exprs[divisor].dimension;
        const Number least(1, dimension == Dimension() ? 1000 : 1);
        const std::string form = fmt::format("max({}, ...)", spell(original, least, dimension));
        if (std::ranges::count(guards, divisor, [](const Change& guard) { return guard.first.expr; }) == 0) {
            guards.emplace_back(Edit{Part::divisor, divisor, form}, add(Op::max, {add(least), divisor}));
        }
    }
    if (const auto zero = guards.size() != 1
                              ? std::nullopt
                              : crossing(guards.front().first.expr, Op::equal, add(0), "the divisor is zero")) {
        draft.causes.push_back(zero->cause);
    }
    draft.variants.push_back(variant(guards));
}

void Drafts::look_ahead(Draft& draft) {
    const Model& original = dependencies_.model();
    const Numbers pairs = pairs_read_by(limit_, dependencies_);
    if (pairs.size() > 1) {
        return;  // looking ahead for one pair would leave the others unprotected
    }
    for (const std::size_t pair : pairs) {
        // The geometries in which the restriction reads this pair, and otherwise the first of each sort.
        std::array<std::optional<Sensor>, 2> views;
        for (const std::size_t sensor : dependencies_.read_for(limit_)) {
            if (std::ranges::count(dependencies_.pair_of(pair), sensor) > 0) {
                views[original.is_user_dependent(sensor) ? 1 : 0] = original.sensors[sensor];
            }
        }
        for (std::size_t geometry = 0; geometry < original.geometries.size(); ++geometry) {
            std::optional<Sensor>& view = views[original.geometries[geometry].is_user_dependent ? 1 : 0];
            view = view.value_or(Sensor{0, geometry, original.sensors[pair].objects});
        }
        if (views[0] && views[1]) {
            const ExprId actual = add(*views[0]);
            const ExprId ahead = add(*views[1]);
            const auto text = [&](const char* op) {
                return fmt::format("{} {} {}", spell_sensor(model, model.exprs[ahead].index), op,
                                   spell_sensor(model, model.exprs[actual].index));
            };
            std::ranges::copy(confined(add(Op::less, {ahead, actual}), text("<"), text(">=")),
                              std::back_inserter(draft.variants));
        }
    }
}

void Drafts::extend_band(Draft& draft, const Witness& witness) {
    const Model& original = dependencies_.model();
    const Situation closer{*witness.closer};
    const Numbers parts = conjuncts_of(original, restriction().activation);
    std::vector<Change> dropped;
    for (const ExprId part : parts) {
        if (evaluate(original, part, last_) == 1 && evaluate(original, part, closer) == 0) {
            dropped.emplace_back(Edit{Part::condition, part, "true"}, add(Op::conjunction, {}));
        }
    }
    if (!dropped.empty() && dropped.size() < parts.size()) {
        draft.variants.push_back(variant(dropped));
    }
}

std::optional<Drafts::Crossing> Drafts::crossing(ExprId a, Op op, ExprId b, const std::string& what) {
    const Model& original = dependencies_.model();
    const bool is_first = model.exprs[b].op == Op::number && b >= original.exprs.size();
    const ExprId line = is_first ? a : b;
    const Number level = model.exprs[is_first ? b : a].number;
    const Numbers sensors = dependencies_.read_by(line);
    if (sensors.size() != 1) {
        return std::nullopt;
    }
    const std::size_t sensor = sensors.front();
    const Number stride(1, 1024);
    const std::optional<Number> here = evaluate(original, line, last_);
    last_.readings[sensor] += stride;
    const std::optional<Number> there = evaluate(original, line, last_);
    last_.readings[sensor] -= stride;
    if (!here || !there || *here == *there) {
        return std::nullopt;
    }
    const Number root = last_.readings[sensor] + (level - *here) * stride / (*there - *here);
    const bool is_below = (*here < *there) == is_first;
    const auto text = [&](const char* comparison) {
        return fmt::format("{} {} {}", spell_sensor(original, sensor), comparison,
                           spell(original, root, original.function_of(sensor).dimension));
    };
    const std::array ends{add(original.sensors[sensor]), add(root)};
    const std::string outside = text(op == Op::equal ? "==" : is_below ? "<" : ">");
    return Crossing{
        {what + " where " + outside, add(op, {a, b}), add(op, {ends[is_below ? 0 : 1], ends[is_below ? 1 : 0]})},
        text(is_below ? ">=" : "<="),
        outside};
}

std::vector<Draft::Variant> Drafts::confined(ExprId condition, const std::string& inside, const std::string& outside) {
    const ExprId on = restriction().activation;
    const Change later{
        {Part::activation, on, (model.exprs[on].op == Op::disjunction ? "(...) && " : "... && ") + inside},
        add(Op::conjunction, {on, condition})};
    const std::optional<ExprId> off = restriction().deactivation;
    if (!off) {
        return {variant({later})};
    }
    const Change sooner{
        {Part::deactivation, *off, (model.exprs[*off].op == Op::disjunction ? "(...) || " : "... || ") + outside},
        add(Op::disjunction, {*off, add(Op::negation, {condition})})};
    return {variant({later}), variant({sooner}), variant({later, sooner})};
}

Draft::Variant Drafts::variant(const std::vector<Change>& changes) {
    Draft::Variant variant{.limit = model.limits.size()};
    Restriction copy = restriction();
    copy.limits = {variant.limit};
    Limit changed{.restriction = model.restrictions.size(), .kind = limit().kind, .value = limit().value};
    std::map<ExprId, ExprId> divisors;
    std::map<ExprId, ExprId> conditions;
    for (const auto& [edit, expr] : changes) {
        variant.edits.push_back(edit);
        ExprId& place = edit.part == Part::limit          ? changed.value
                        : edit.part == Part::activation   ? copy.activation
                        : edit.part == Part::deactivation ? *copy.deactivation
                        : edit.part == Part::divisor      ? divisors[edit.expr]
                                                          : conditions[edit.expr];
        place = expr;
    }
    copy.activation = rewritten(model, rewritten(model, copy.activation, conditions), divisors);
    if (copy.deactivation) {
        copy.deactivation = rewritten(model, *copy.deactivation, divisors);
    }
    changed.value = rewritten(model, changed.value, divisors);
    model.restrictions.push_back(std::move(copy));
    model.limits.push_back(std::move(changed));
    return variant;
}

ExprId Drafts::add(Op op, std::vector<ExprId> operands) {
    return append(model, {.op = op, .operands = std::move(operands)});
}

ExprId Drafts::add(const Number& number) { return append(model, {.number = number}); }

ExprId Drafts::add(const Sensor& sensor) {
    const std::size_t index = std::ranges::find(model.sensors, sensor) - model.sensors.begin();
    if (index == model.sensors.size()) {
        model.sensors.push_back(sensor);
    }
    return append(model, {.op = Op::sensor, .index = index});
}

}  // namespace lockstep::motion
