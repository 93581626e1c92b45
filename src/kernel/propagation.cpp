#include "kernel/propagation.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <utility>

#include "base/budget.hpp"
#include "data/expr_size.hpp"
#include "data/terms.hpp"

namespace lockstep::kernel {
namespace {

using data::Expr;
using data::Op;
using data::Value;

/// A value that is used once takes the place of its name up to this size, and one that is used more often up to the
/// other.
constexpr std::size_t largest_moved = 48;
constexpr std::size_t largest_copied = 3;

class Propagation {
  public:
    Propagation(Command& command, std::span<const std::size_t> uses, const Constants& constants)
        : command_(command), uses_(uses), constants_(constants), definitions_(uses.size()) {}

    void run() {
        std::ranges::for_each(command_.prelude, [&](Let& let) { define(let); });
        command_.guard = simplified(command_.guard);
        assume(command_.guard, true);
        command_.body = run(std::move(command_.body));
    }

  private:
    struct Range {
        Value low = -data::max_magnitude;
        Value high = data::max_magnitude;
    };

    struct Definition {
        Expr value;
        std::size_t time = 0;
        bool is_inlined = false;
    };

    /// Variables and locals are numbered in turns.
    static std::size_t key_of(const Expr& leaf) { return 2 * leaf.value + (leaf.op == Op::local ? 1 : 0); }

    Range range_of(std::size_t key) const {
        const auto found = ranges_.find(key);
        return found == ranges_.end() ? Range() : found->second;
    }

    void set_range(std::size_t key, Range range) {
        trail_.emplace_back(key, range_of(key));
        ranges_[key] = range;
    }

    /// Whether its variables still have the values that it was made from.
    bool is_current(const Definition& definition) const {
        bool current = definition.value.op != Op::invalid;
        data::for_each_variable(definition.value, [&](const Expr& variable) {
            const auto assigned = assigned_at_.find(variable.value);
            current = current && (assigned == assigned_at_.end() || assigned->second <= definition.time);
        });
        return current;
    }

    Expr simplified(const Expr& expr) const {
        checkpoint();
        if (expr.op != Op::variable && expr.op != Op::local) {
            std::vector<Expr> operands(expr.operands.size());
            std::ranges::transform(expr.operands, operands.begin(),
                                   [&](const Expr& operand) { return simplified(operand); });
            return operands.empty() ? expr : data::rebuilt(expr, std::move(operands));
        }
        const std::optional<Value> fixed =
            expr.op == Op::variable && constants_ ? constants_(expr.value) : std::nullopt;
        const Range known = fixed ? Range{*fixed, *fixed} : range_of(key_of(expr));
        const Value low = std::max(known.low, expr.type->low);
        const Value high = std::min(known.high, expr.type->high);
        if (low == high) {
            return expr.type->is_integer() ? data::number(low) : data::constant(expr.type, low);
        }
        if (expr.op == Op::local && definitions_[expr.value].is_inlined && is_current(definitions_[expr.value])) {
            return simplified(definitions_[expr.value].value);
        }
        Expr leaf = expr;
        if (leaf.type->is_integer() && low < high && (low > leaf.type->low || high < leaf.type->high)) {
            leaf.type = data::integer_type(low, high);
        }
        return leaf;
    }

    void narrow(const Expr& leaf, Value low, Value high) {
        if (leaf.op == Op::variable || leaf.op == Op::local) {
            const Range known = range_of(key_of(leaf));
            set_range(key_of(leaf), {std::max(known.low, low), std::min(known.high, high)});
        }
    }

    void assume(const Expr& condition, bool holds, int depth = 0) {
        const std::vector<Expr>& parts = condition.operands;
        const Op op = condition.op;
        narrow(condition, Value{holds}, Value{holds});
        if (op == Op::local && depth < 8 && is_current(definitions_[condition.value])) {
            assume(definitions_[condition.value].value, holds, depth + 1);
        } else if (op == Op::negation || op == (holds ? Op::conjunction : Op::disjunction)) {
            std::ranges::for_each(parts,
                                  [&](const Expr& part) { assume(part, op == Op::negation ? !holds : holds, depth); });
        } else if ((op == Op::equal || op == Op::not_equal) && parts[1].op == Op::constant) {
            const data::Type& type = *parts[0].type;
            const Value value = parts[1].value;
            (op == Op::equal) == holds
                ? narrow(parts[0], value, value)
                : narrow(parts[0], type.low + Value{value == type.low}, type.high - Value{value == type.high});
        } else if (op == Op::less || op == Op::less_equal) {
            const Expr& lower = parts[holds ? 0 : 1];
            const Expr& upper = parts[holds ? 1 : 0];
            const Value gap = (op == Op::less) == holds ? 1 : 0;
            narrow(lower, lower.type->low, (upper.op == Op::constant ? upper.value : upper.type->high) - gap);
            narrow(upper, (lower.op == Op::constant ? lower.value : lower.type->low) + gap, upper.type->high);
        }
    }

    void define(Let& let) {
        let.value = simplified(let.value);
        definitions_[let.local] = {let.value, time_,
                                   size_of(let.value) <= (uses_[let.local] == 1 ? largest_moved : largest_copied)};
    }

    /// False if the assignment changes nothing.
    bool perform(Assign& assign) {
        const Expr& value = assign.value;
        const Range known = range_of(2 * assign.variable);
        if ((constants_ && constants_(assign.variable)) ||
            (value.op == Op::variable && static_cast<std::size_t>(value.value) == assign.variable) ||
            (value.op == Op::constant && known.low == value.value && known.high == value.value)) {
            return false;
        }
        assigned_at_[assign.variable] = ++time_;
        assigned_.push_back(assign.variable);
        set_range(2 * assign.variable, value.op == Op::constant ? Range{value.value, value.value} : Range());
        return true;
    }

    /// An option is known to be the only one, or there is none.
    static std::optional<Let> without_choice(const Choose& choose) {
        const auto is_open = [](const Expr& option) { return !data::is_false(option); };
        if (std::ranges::count_if(choose.options, is_open) > 1) {
            return std::nullopt;
        }
        const auto only = std::ranges::find_if(choose.options, is_open);
        return Let{choose.local, data::choice(only == choose.options.end() ? data::truth(false) : *only,
                                              data::number(only - choose.options.begin()),
                                              data::number(static_cast<Value>(choose.options.size())))};
    }

    static bool fails(const Block& block) { return !block.empty() && std::holds_alternative<Fail>(block.back()); }

    void run_sides(If& branch) {
        const std::size_t first_assigned = assigned_.size();
        for (const bool holds : {true, false}) {
            const std::size_t mark = trail_.size();
            assume(branch.condition, holds);
            Block& side = holds ? branch.then_block : branch.else_block;
            side = run(std::move(side));
            for (; trail_.size() > mark; trail_.pop_back()) {
                ranges_[trail_.back().first] = trail_.back().second;
            }
        }
        std::for_each(assigned_.begin() + first_assigned, assigned_.end(),
                      [&](std::size_t variable) { set_range(2 * variable, {}); });
        if (fails(branch.then_block) && assigned_.size() == first_assigned) {
            assume(branch.condition, false);
        }
    }

    Block run(Block block) {
        Block kept;
        for (auto statement = block.begin(); statement != block.end() && !fails(kept); ++statement) {
            if (!std::holds_alternative<Let>(*statement)) {
                std::ranges::for_each(expressions_of(*statement), [&](Expr& expr) { expr = simplified(expr); });
            }
            if (const auto* choose = std::get_if<Choose>(&*statement)) {
                if (std::optional<Let> let = without_choice(*choose)) {
                    *statement = std::move(*let);
                }
            }
            auto* branch = std::get_if<If>(&*statement);
            if (branch != nullptr && branch->condition.op == Op::constant) {
                std::ranges::move(
                    run(std::move(branch->condition.value != 0 ? branch->then_block : branch->else_block)),
                    std::back_inserter(kept));
                continue;
            }
            if (auto* let = std::get_if<Let>(&*statement)) {
                define(*let);
            } else if (branch != nullptr) {
                run_sides(*branch);
            }
            if (auto* assign = std::get_if<Assign>(&*statement); assign == nullptr || perform(*assign)) {
                kept.push_back(std::move(*statement));
            }
        }
        return kept;
    }

    Command& command_;
    std::span<const std::size_t> uses_;
    const Constants& constants_;
    std::vector<Definition> definitions_;
    absl::flat_hash_map<std::size_t, Range> ranges_;
    std::vector<std::pair<std::size_t, Range>> trail_;  // the ranges that were replaced
    absl::flat_hash_map<std::size_t, std::size_t> assigned_at_;
    std::vector<std::size_t> assigned_;
    std::size_t time_ = 0;
};

}  // namespace

void propagate(Command& command, std::span<const std::size_t> uses, const Constants& constants) {
    Propagation(command, uses, constants).run();
}

}  // namespace lockstep::kernel
