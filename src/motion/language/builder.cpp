#include "motion/language/builder.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <utility>

#include "motion/language/interpreter.hpp"

namespace lockstep::motion {
namespace {

using Op = Expr::Op;

constexpr std::size_t max_depth = 1000;
constexpr std::size_t max_degree = 1000;
constexpr std::size_t max_digits = 2000;
constexpr int max_power = 100;

bool is_arithmetic(Op op) { return op >= Op::negative && op <= Op::abs; }

void for_each_root(Model& model, const std::function<void(ExprId&)>& visit) {
    for (Restriction& restriction : model.restrictions) {
        visit(restriction.activation);
        if (restriction.deactivation) {
            visit(*restriction.deactivation);
        }
    }
    std::ranges::for_each(model.limits, visit, &Limit::value);
    std::ranges::for_each(model.assumptions, visit, &Assumption::condition);
    std::ranges::for_each(model.properties, visit, &Property::condition);
}

/// Keeps the items that are used, and returns the new place of each.
template <class Item>
std::vector<std::size_t> keep_used(std::vector<Item>& items, const std::vector<bool>& is_used) {
    std::vector<std::size_t> places(items.size());
    std::vector<Item> kept;
    for (std::size_t i = 0; i < items.size(); ++i) {
        places[i] = kept.size();
        if (is_used[i]) {
            kept.push_back(std::move(items[i]));
        }
    }
    items = std::move(kept);
    return places;
}

}  // namespace

Builder::Facts Builder::facts_of(const Expr& expr) const {
    Facts facts{.varies = expr.op == Op::sensor || expr.op >= Op::active,
                .is_about_limits = expr.op >= Op::active,
                .degree_above = expr.op == Op::sensor ? 1U : 0U};
    for (const ExprId operand : expr.operands) {
        const Facts& part = facts_[operand];
        facts.varies |= part.varies;
        facts.is_about_limits |= part.is_about_limits;
        facts.depth = std::max(facts.depth, part.depth + 1);
        facts.degree_above = std::max(facts.degree_above, part.degree_above);
        facts.degree_below = std::max(facts.degree_below, part.degree_below);
    }
    if (expr.op >= Op::add && expr.op <= Op::divide) {
        const Facts& left = facts_[expr.operands[0]];
        Facts right = facts_[expr.operands[1]];
        if (expr.op == Op::divide) {
            std::swap(right.degree_above, right.degree_below);
        }
        facts.degree_below = left.degree_below + right.degree_below;
        facts.degree_above = expr.op >= Op::multiply ? left.degree_above + right.degree_above
                                                     : std::max(left.degree_above + right.degree_below,
                                                                right.degree_above + left.degree_below);
    }
    return facts;
}

void Builder::fold(Expr& expr) const {
    const auto is_literal = [this](ExprId operand) { return model_.exprs[operand].op == Op::number; };
    if (!is_arithmetic(expr.op) || !std::ranges::all_of(expr.operands, is_literal)) {
        return;
    }
    model_.exprs.push_back(expr);
    const std::optional<Number> value = evaluate(model_, model_.exprs.size() - 1, {});
    model_.exprs.pop_back();
    if (value) {
        expr = {.location = expr.location, .number = *value, .dimension = expr.dimension};
    }
}

std::optional<ExprId> Builder::add(Expr expr) {
    fold(expr);
    const Facts facts = facts_of(expr);
    const auto digits = [](const mpz_class& part) { return mpz_sizeinbase(part.get_mpz_t(), 10); };
    const auto [length, angle, time] = expr.dimension;
    if (facts.depth > max_depth) {
        diagnostics_.error(expr.location, "this is nested more than 1000 levels deep",
                           "that is the limit for operators, with named expressions written out");
    } else if (std::max(facts.degree_above, facts.degree_below) > max_degree) {
        diagnostics_.error(expr.location, "this multiplies more than 1000 readings",
                           "that is the limit, with named expressions written out and fractions joined");
    } else if (std::max(digits(expr.number.get_num()), digits(expr.number.get_den())) > max_digits + 1) {
        diagnostics_.error(expr.location, "this number is too long", "the limit is 2,000 digits");
    } else if (std::max({std::abs(length), std::abs(angle), std::abs(time)}) > max_power) {
        diagnostics_.error(expr.location, "this raises a unit to too high a power", "the limit is 100");
    } else {
        model_.exprs.push_back(std::move(expr));
        facts_.push_back(facts);
        return model_.exprs.size() - 1;
    }
    return std::nullopt;
}

void Builder::drop_unused() {
    std::vector<bool> is_used(model_.exprs.size());
    std::vector<bool> is_read(model_.sensors.size());
    for_each_root(model_, [&](ExprId root) { is_used[root] = true; });
    for (std::size_t after = model_.exprs.size(); after > 0; --after) {
        const Expr& expr = model_.exprs[after - 1];
        if (is_used[after - 1]) {
            std::ranges::for_each(expr.operands, [&](ExprId operand) { is_used[operand] = true; });
            if (expr.op == Op::sensor) {
                is_read[expr.index] = true;
            }
        }
    }
    const std::vector<std::size_t> exprs = keep_used(model_.exprs, is_used);
    const std::vector<std::size_t> sensors = keep_used(model_.sensors, is_read);
    const auto renumber = [&](ExprId& expr) { expr = exprs[expr]; };
    for_each_root(model_, renumber);
    for (Expr& expr : model_.exprs) {
        std::ranges::for_each(expr.operands, renumber);
        expr.index = expr.op == Op::sensor ? sensors[expr.index] : expr.index;
    }
}

}  // namespace lockstep::motion
