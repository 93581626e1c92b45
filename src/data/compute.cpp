#include "data/compute.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/budget.hpp"

namespace lockstep::data {
namespace {

class Computer {
  public:
    explicit Computer(const Valuation& valuation) : valuation_(valuation), locals_(valuation.locals) {}

    Cells cells(const Expr& expr) {
        checkpoint();
        const std::vector<Expr>& operands = expr.operands;
        switch (expr.op) {
            case Op::variable:
                return read(expr);
            case Op::local:
                return locals_.at(expr.value);
            case Op::conditional:
                return cells(operands[holds(operands[0]) ? 1 : 2]);
            case Op::require:
                return holds(operands[0]) ? cells(operands[1]) : throw Fault(expr.location, expr.name);
            case Op::compose:
                return composed(expr);
            case Op::part:
                return slice(cells(operands[0]), expr.value, expr);
            case Op::element: {
                const Cells whole = cells(operands[0]);
                return slice(whole, offset(expr, whole.front()), expr);
            }
            case Op::append:
                return appended(expr);
            case Op::tail:
                return tail(expr);
            case Op::let:
                locals_.insert_or_assign(expr.value, cells(operands[0]));
                return cells(operands[1]);
            case Op::at: {
                const Moment outer = std::exchange(moment_, static_cast<Moment>(expr.value));
                Cells value = cells(operands[0]);
                moment_ = outer;
                return value;
            }
            default:
                return {scalar(expr)};
        }
    }

    std::size_t place(const Expr& expr) {
        if (expr.op == Op::variable) {
            return expr.value;
        }
        const std::size_t start = place(expr.operands[0]);
        return start + (expr.op == Op::part ? expr.value : offset(expr, 0));
    }

  private:
    Value value(const Expr& expr) { return cells(expr).front(); }
    bool holds(const Expr& expr) { return value(expr) != 0; }

    Value scalar(const Expr& expr) {
        const std::vector<Expr>& operands = expr.operands;
        const auto is_true = [&](const Expr& operand) { return holds(operand); };
        switch (expr.op) {
            case Op::constant:
                return expr.value;
            case Op::active:
                return Value{valuation_.active(expr.value)};
            case Op::negation:
                return Value{!holds(operands[0])};
            case Op::conjunction:
                return Value{std::ranges::all_of(operands, is_true)};
            case Op::disjunction:
                return Value{std::ranges::any_of(operands, is_true)};
            case Op::implication:
                return Value{!holds(operands[0]) || holds(operands[1])};
            case Op::equal:
            case Op::not_equal: {
                const Cells left = cells(operands[0]);
                return Value{(left == cells(operands[1])) == (expr.op == Op::equal)};
            }
            case Op::fit: {
                const Value found = value(operands[0]);
                if (!expr.type->contains(found)) {
                    throw Fault(expr.location, fmt::format("the value {} is not in {}", found, expr.type->name));
                }
                return found;
            }
            default: {
                const Value left = value(operands.at(0));
                return arithmetic(expr, left, value(operands.at(1)));
            }
        }
    }

    static Value arithmetic(const Expr& expr, Value a, Value b) {
        switch (expr.op) {
            case Op::less:
                return Value{a < b};
            case Op::less_equal:
                return Value{a <= b};
            case Op::add:
                return a + b;
            case Op::subtract:
                return a - b;
            case Op::multiply:
                return a * b;
            default:
                break;
        }
        if (b <= 0) {
            throw Fault(expr.location, fmt::format("the divisor is {}, and not positive", b));
        }
        const Value remainder = (a % b + b) % b;
        return expr.op == Op::remainder || expr.op == Op::modulo ? remainder : (a - remainder) / b;
    }

    Cells read(const Expr& variable) const {
        Cells all(variable.type->width());
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = valuation_.variable(variable.value + i, moment_);
        }
        return all;
    }

    static Cells slice(const Cells& whole, std::size_t offset, const Expr& part) {
        return {whole.begin() + offset, whole.begin() + offset + part.type->width()};
    }

    static Cells padded(Cells start, const TypePtr& type) {
        const Cells blank = blank_of(type);
        start.insert(start.end(), blank.begin() + start.size(), blank.end());
        return start;
    }

    Cells composed(const Expr& expr) {
        Cells all;
        for (const Expr& operand : expr.operands) {
            std::ranges::copy(cells(operand), std::back_inserter(all));
        }
        return padded(std::move(all), expr.type);
    }

    /// Where an element starts. `length` counts only for a list.
    std::size_t offset(const Expr& element, Value length) {
        const Type& whole = *element.operands[0].type;
        const Value index = value(element.operands[1]);
        if (whole.kind == Type::Kind::list && (index < 0 || index >= length)) {
            throw Fault(element.location, fmt::format("a list of length {} has no element {}", length, index));
        }
        if (!whole.index->contains(index)) {
            throw Fault(element.location, fmt::format("the index {} is not in {}", index, whole.index->name));
        }
        return whole.offset_of(index - whole.index->low);
    }

    Cells appended(const Expr& expr) {
        Cells list = cells(expr.operands[0]);
        const Cells last = cells(expr.operands[1]);
        if (list.front() == expr.type->index->high) {
            throw Fault(expr.location, "the list is full");
        }
        std::ranges::copy(last, list.begin() + expr.type->offset_of(list.front()++));
        return list;
    }

    Cells tail(const Expr& expr) {
        Cells list = cells(expr.operands[0]);
        if (list.front()-- == 0) {
            throw Fault(expr.location, "the list is empty");
        }
        list.erase(list.begin() + 1, list.begin() + expr.type->offset_of(1));
        return padded(std::move(list), expr.type);
    }

    const Valuation& valuation_;
    std::map<Value, Cells> locals_;
    Moment moment_ = Moment::implied;
};

}  // namespace

Cells compute(const Expr& expr, const Valuation& valuation) { return Computer(valuation).cells(expr); }

std::size_t compute_place(const Expr& place, const Valuation& valuation) { return Computer(valuation).place(place); }

}  // namespace lockstep::data
