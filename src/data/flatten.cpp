#include "data/flatten.hpp"

#include <algorithm>
#include <utility>

#include "base/budget.hpp"
#include "data/terms.hpp"

namespace lockstep::data {
namespace {

/// Every plain expression that it makes has a value, and the faults are collected beside them.
class Flattener {
  public:
    explicit Flattener(const Substitution& substitution) : leaves_(substitution), locals_(substitution.locals) {}

    Expr take_fault() { return any_of(std::exchange(faults_, {})); }

    Flat cells(const Expr& expr) {
        checkpoint();
        const std::vector<Expr>& operands = expr.operands;
        switch (expr.op) {
            case Op::variable:
                return read(expr);
            case Op::local:
                return locals_.at(expr.value);
            case Op::conditional:
                return conditional(expr);
            case Op::require:
                faults_.push_back(negated(value(operands[0])));
                return cells(operands[1]);
            case Op::compose: {
                Flat all;
                for (const Expr& operand : operands) {
                    std::ranges::move(cells(operand), std::back_inserter(all));
                }
                return padded(std::move(all), expr.type);
            }
            case Op::part:
                return slice(cells(operands[0]), expr.value, expr.type);
            case Op::element:
                return element(expr);
            case Op::append:
                return appended(expr);
            case Op::tail:
                return tail(expr);
            case Op::let:
                locals_.insert_or_assign(expr.value, shared(cells(operands[0])));
                return cells(operands[1]);
            case Op::at: {
                const Moment outer = std::exchange(moment_, static_cast<Moment>(expr.value));
                Flat result = cells(operands[0]);
                moment_ = outer;
                return result;
            }
            default: {
                Flat one;
                one.push_back(scalar(expr));
                return one;
            }
        }
    }

    /// The operand of a `fit`, and whether it is in range.
    std::pair<Expr, Expr> tested(const Expr& fit) {
        Expr found = shared(value(fit.operands[0]));
        Expr fits = is_within(found, fit.type->low, number(fit.type->high));
        faults_.push_back(negated(fits));
        return {std::move(found), std::move(fits)};
    }

    std::vector<std::pair<std::size_t, Expr>> places(const Expr& expr) {
        if (expr.op == Op::variable) {
            return {{expr.value, truth(true)}};
        }
        std::vector<std::pair<std::size_t, Expr>> outer = places(expr.operands[0]);
        const auto inner = expr.op == Op::part ? decltype(outer){{expr.value, truth(true)}} : offsets(expr, {});
        std::vector<std::pair<std::size_t, Expr>> all;
        for (const auto& [start, reaches] : outer) {
            for (const auto& [offset, chosen] : inner) {
                all.emplace_back(start + offset, both(reaches, chosen));
            }
        }
        return all;
    }

  private:
    Expr value(const Expr& expr) { return std::move(cells(expr).front()); }
    Expr shared(Expr value) const { return value.operands.empty() ? value : leaves_.share(std::move(value)); }

    Flat shared(Flat all) const {
        std::ranges::for_each(all, [&](Expr& cell) { cell = shared(std::move(cell)); });
        return all;
    }

    /// The value of an expression that is not always computed, and whether it has a fault if it is.
    Flattened aside(const Expr& expr) {
        std::vector<Expr> outer = std::exchange(faults_, {});
        Flattened result{cells(expr), take_fault()};
        faults_ = std::move(outer);
        return result;
    }

    static Expr is_within(const Expr& value, Value low, Expr high) {
        return both(at_most(number(low), value), at_most(value, std::move(high)));
    }

    Expr scalar(const Expr& expr) {
        const std::vector<Expr>& operands = expr.operands;
        switch (expr.op) {
            case Op::constant:
                return constant(expr.type, expr.value);
            case Op::active:
                return leaves_.active(expr.value);
            case Op::conjunction:
            case Op::disjunction:
            case Op::implication:
                return chain(expr);
            case Op::equal:
            case Op::not_equal: {
                const Flat left = cells(operands[0]);
                Expr same = equal_cells(left, cells(operands[1]));
                return expr.op == Op::equal ? same : negated(std::move(same));
            }
            case Op::fit: {
                auto [found, fits] = tested(expr);
                return narrowed(choice(fits, found, number(expr.type->blank())), fits, expr.type);
            }
            case Op::quotient:
            case Op::remainder:
                return divided(expr);
            default: {
                Flat values(operands.size());
                std::ranges::transform(operands, values.begin(), [&](const Expr& operand) { return value(operand); });
                return rebuilt(expr, std::move(values));
            }
        }
    }

    /// A choice on `condition`, with the type that all its values are known to have.
    static Expr narrowed(Expr chosen, const Expr& condition, const TypePtr& type) {
        if (condition.op != Op::constant && chosen.op == Op::conditional) {
            chosen.type = type;
        }
        return chosen;
    }

    Expr chain(const Expr& expr) {
        Flat going_on;  // for each operand so far, that it leaves the result open
        for (const Expr& operand : expr.operands) {
            Flattened part = aside(operand);
            if (!is_false(part.fault)) {
                going_on = {shared(all_of(std::move(going_on)))};
                faults_.push_back(both(going_on.front(), std::move(part.fault)));
            }
            const bool goes_on_if =
                expr.op == Op::conjunction || (expr.op == Op::implication && &operand == &expr.operands[0]);
            going_on.push_back(goes_on_if ? std::move(part.cells.front()) : negated(std::move(part.cells.front())));
        }
        if (expr.op == Op::conjunction) {
            return all_of(std::move(going_on));
        }
        std::ranges::for_each(going_on, [](Expr& part) { part = negated(std::move(part)); });
        return any_of(std::move(going_on));
    }

    Flat conditional(const Expr& expr) {
        const Expr condition = shared(value(expr.operands[0]));
        if (condition.op == Op::constant) {
            return cells(expr.operands[condition.value != 0 ? 1 : 2]);
        }
        Flattened then = aside(expr.operands[1]);
        Flattened otherwise = aside(expr.operands[2]);
        faults_.push_back(choice(condition, std::move(then.fault), std::move(otherwise.fault)));
        for (std::size_t i = 0; i < then.cells.size(); ++i) {
            then.cells[i] = choice(condition, std::move(then.cells[i]), std::move(otherwise.cells[i]));
        }
        return std::move(then.cells);
    }

    Expr divided(const Expr& expr) {
        Expr a = shared(value(expr.operands[0]));
        Expr b = shared(value(expr.operands[1]));
        const Expr is_positive = less(number(0), b);
        faults_.push_back(negated(is_positive));
        const TypePtr divisors = integer_type(1, std::max<Value>(1, b.type->high));
        b = shared(narrowed(choice(is_positive, b, number(1)), is_positive, divisors));
        const bool wants_remainder = expr.op == Op::remainder;
        const Op op = wants_remainder ? Op::modulo : Op::divide;

        // A counter that goes round needs no division. It is read three times, so it must have got a name.
        if (wants_remainder && b.op == Op::constant && a.op != Op::constant && a.operands.empty() &&
            a.type->low >= -b.value && a.type->high < 2 * b.value) {
            const Expr is_below = less(a, number(0));
            const Expr is_above = at_most(b, a);
            return narrowed(
                choice(is_below, calculated(Op::add, a, b), choice(is_above, calculated(Op::subtract, a, b), a)),
                either(is_below, is_above), expr.type);
        }
        // For a negative a, the number -1 - a is not negative, and gives the mirror image.
        const Expr is_negative = less(a, number(0));
        const auto mirrored = [&](Expr top) {
            Expr image = calculated(op, calculated(Op::subtract, number(-1), a), b);
            return calculated(Op::subtract, std::move(top), std::move(image));
        };
        return narrowed(
            choice(is_negative, mirrored(wants_remainder ? calculated(Op::subtract, b, number(1)) : number(-1)),
                   calculated(op, a, b)),
            is_negative, expr.type);
    }

    Flat read(const Expr& variable) const {
        Flat all(variable.type->width());
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = leaves_.variable(variable.value + i, moment_);
        }
        return all;
    }

    static Flat slice(const Flat& whole, std::size_t offset, const TypePtr& type) {
        return {whole.begin() + offset, whole.begin() + offset + type->width()};
    }

    static Flat padded(Flat start, const TypePtr& type) {
        for (const TypePtr& cell : cell_types(type).subspan(start.size())) {
            start.push_back(constant(cell, cell->blank()));
        }
        return start;
    }

    /// Where an element may start, each with its condition. `length` counts only for a list.
    std::vector<std::pair<std::size_t, Expr>> offsets(const Expr& element, const Expr& length) {
        const Type& whole = *element.operands[0].type;
        const Expr index = shared(value(element.operands[1]));
        if (whole.kind == Type::Kind::list) {
            faults_.push_back(either(less(index, number(0)), at_most(length, index)));
        } else if (whole.index->is_integer()) {
            faults_.push_back(negated(is_within(index, whole.index->low, number(whole.index->high))));
        }
        std::vector<std::pair<std::size_t, Expr>> all;
        for (std::size_t place = 0; place < whole.places(); ++place) {
            if (Expr chosen = equals(index, whole.index->low + static_cast<Value>(place)); !is_false(chosen)) {
                all.emplace_back(whole.offset_of(place), std::move(chosen));
            }
        }
        return all;
    }

    Flat element(const Expr& expr) {
        const Flat whole = cells(expr.operands[0]);
        const std::vector<std::pair<std::size_t, Expr>> all = offsets(expr, whole.front());
        return all.empty() ? padded({}, expr.type) : one_of(whole, all, expr.type);
    }

    /// A balanced tree of choices, so that a long array makes no deep expression.
    Flat one_of(const Flat& whole, std::span<const std::pair<std::size_t, Expr>> offsets, const TypePtr& type) const {
        if (offsets.size() == 1) {
            return slice(whole, offsets.front().first, type);
        }
        const auto first = offsets.first(offsets.size() <= 32 ? 1 : offsets.size() / 2);
        Flat conditions(first.size());
        std::ranges::transform(first, conditions.begin(), &std::pair<std::size_t, Expr>::second);
        const Expr is_first = any_of(std::move(conditions));
        Flat then = one_of(whole, first, type);
        Flat otherwise = one_of(whole, offsets.subspan(first.size()), type);
        for (std::size_t i = 0; i < then.size(); ++i) {
            then[i] = choice(is_first, std::move(then[i]), std::move(otherwise[i]));
        }
        return then;
    }

    Flat appended(const Expr& expr) {
        Flat list = cells(expr.operands[0]);
        const Flat last = shared(cells(expr.operands[1]));
        const Expr length = shared(std::move(list.front()));
        const Expr is_full = equals(length, expr.type->index->high);
        faults_.push_back(is_full);
        list.front() =
            narrowed(choice(is_full, length, calculated(Op::add, length, number(1))), is_full, expr.type->index);
        for (std::size_t place = 0; place < expr.type->places(); ++place) {
            for (std::size_t i = 0; i < last.size(); ++i) {
                Expr& cell = list[expr.type->offset_of(place) + i];
                cell = choice(equals(length, static_cast<Value>(place)), last[i], std::move(cell));
            }
        }
        return list;
    }

    Flat tail(const Expr& expr) {
        Flat list = cells(expr.operands[0]);
        const Expr length = shared(std::move(list.front()));
        const Expr is_empty = equals(length, 0);
        faults_.push_back(is_empty);
        list.front() =
            narrowed(choice(is_empty, length, calculated(Op::subtract, length, number(1))), is_empty, expr.type->index);
        list.erase(list.begin() + 1, list.begin() + expr.type->offset_of(1));
        return padded(std::move(list), expr.type);
    }

    const Substitution& leaves_;
    std::map<Value, Flat> locals_;
    Moment moment_ = Moment::implied;
    std::vector<Expr> faults_;
};

}  // namespace

Flattened flatten(const Expr& expr, const Substitution& substitution) {
    Flattener flattener(substitution);
    return {flattener.cells(expr), flattener.take_fault()};
}

Flattened flatten_unchecked(const Expr& expr, const Substitution& substitution) {
    Flattener flattener(substitution);
    return {expr.op == Op::fit ? Flat{flattener.tested(expr).first} : flattener.cells(expr), flattener.take_fault()};
}

Places flatten_place(const Expr& place, const Substitution& substitution) {
    Flattener flattener(substitution);
    return {flattener.places(place), flattener.take_fault()};
}

Flat flat_constant(const TypePtr& type, std::span<const Value> cells) {
    Flat all(cells.size());
    std::ranges::transform(cell_types(type), cells, all.begin(), constant);
    return all;
}

Expr equal_cells(const Flat& a, const Flat& b) {
    Flat tests(a.size());
    std::ranges::transform(a, b, tests.begin(), [](const Expr& one, const Expr& other) { return equals(one, other); });
    return all_of(std::move(tests));
}

}  // namespace lockstep::data
