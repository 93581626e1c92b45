#include <map>

#include "mu.hpp"

namespace lockstep::twin {
namespace {

using data::Value;
using MuOp = Mu::Op;
using Values = std::vector<Value>;

/// An approximation of a fixed point, for all values of its parameters.
using Table = std::map<Values, Set>;

std::vector<Values> all_arguments(const std::vector<data::TypePtr>& sorts) {
    std::vector<Values> all{{}};
    for (const data::TypePtr& sort : sorts) {
        std::vector<Values> longer;
        for (const Values& start : all) {
            for (Value value = 0; value <= (is_number(sort) ? parameter_limit - 1 : sort->high); ++value) {
                longer.emplace_back(start).push_back(value);
            }
        }
        all = longer;
    }
    return all;
}

class Evaluator {
  public:
    enum class Over : std::uint8_t { states, labels };

    explicit Evaluator(const Space& space) : space_(space) {}

    Set where(const Mu& formula, Over over) {
        const std::size_t size = over == Over::states ? space_.size() : space_.labels.size();
        const auto operand = [&](std::size_t i) { return where(formula.operands[i], over); };
        // A false guard must keep its right side from calling a fixed point beyond its table.
        const auto is_empty = [](const Set& set) {
            return std::none_of(std::begin(set), std::end(set), std::identity{});
        };
        Set set(formula.op == MuOp::true_ || formula.op == MuOp::forall, size);
        switch (formula.op) {
            case MuOp::true_:
            case MuOp::false_:
                return set;
            case MuOp::val:
                for (std::size_t i = 0; i < size; ++i) {
                    set[i] = evaluate(formula.terms[0], bound_, space_.values[over == Over::states ? i : 0]) != 0;
                }
                return set;
            case MuOp::not_:
                return !operand(0);
            case MuOp::and_:
                set = operand(0);
                return is_empty(set) ? set : Set(set && operand(1));
            case MuOp::or_:
                return operand(0) || operand(1);
            case MuOp::implies:
                set = operand(0);
                return is_empty(set) ? Set(!set) : Set(!set || operand(1));
            case MuOp::forall:
            case MuOp::exists:
                for (Value value = formula.sorts[0]->low; value <= formula.sorts[0]->high; ++value) {
                    bound_.push_back(value);
                    set = formula.op == MuOp::forall ? Set(set && operand(0)) : Set(set || operand(0));
                    bound_.pop_back();
                }
                return set;
            case MuOp::box:
                return !before(formula.operands[0], !operand(1));
            case MuOp::diamond:
                return before(formula.operands[0], operand(1));
            case MuOp::mu:
            case MuOp::nu:
                return solve(formula).at(arguments(formula));
            case MuOp::call:
                return tables_.at(formula.name).at(arguments(formula));
            default:
                return labels_that_are(formula);
        }
    }

  private:
    Values arguments(const Mu& formula) const {
        Values values;
        for (const Term& term : formula.terms) {
            values.push_back(evaluate(term, bound_, {}));
        }
        return values;
    }

    Table solve(const Mu& formula) {
        Table& table = tables_[formula.name];
        table.clear();
        for (const Values& values : all_arguments(formula.sorts)) {
            table.emplace(values, Set(formula.op == MuOp::nu, space_.size()));
        }
        for (bool changed = true; changed;) {
            changed = false;
            for (auto& [values, set] : table) {
                bound_.insert(bound_.end(), values.begin(), values.end());
                const Set next = where(formula.operands[0], Over::states);
                bound_.resize(bound_.size() - values.size());
                changed = changed || !same(next, set);
                set = next;
            }
        }
        return table;
    }

    /// The states from which a path that matches `regular` leads into `goal`.
    Set before(const Mu& regular, const Set& goal) {
        const std::vector<Mu>& parts = regular.operands;
        switch (regular.op) {
            case MuOp::choice:
                return before(parts[0], goal) || before(parts[1], goal);
            case MuOp::sequence:
                return before(parts[0], before(parts[1], goal));
            case MuOp::star:
            case MuOp::plus:
                return fixed_point(regular.op == MuOp::star ? goal : before(parts[0], goal),
                                   [&](const Set& set) -> Set { return set || before(parts[0], set); });
            default:
                break;
        }
        const Set labels = where(regular, Over::labels);
        Set set(space_.size());
        for (std::size_t state = 0; state < space_.size(); ++state) {
            set[state] = std::ranges::any_of(space_.steps[state],
                                             [&](Step step) { return labels[step.label] && goal[step.target]; });
        }
        return set;
    }

    Set labels_that_are(const Mu& formula) const {
        std::vector<Action> actions;
        for (const Mu& part : formula.op == MuOp::action ? std::span(&formula, 1) : std::span(formula.operands)) {
            Action& action = actions.emplace_back(Action{part.name});
            for (const Term& term : part.terms) {
                action.arguments.push_back(term.sort->spell(evaluate(term, bound_, {})));
            }
        }
        std::sort(actions.begin(), actions.end());
        Set set(space_.labels.size());
        for (std::size_t i = 0; i < set.size(); ++i) {
            const Label& label = space_.labels[i];
            set[i] = formula.op == MuOp::text ? label.text == formula.name : label.actions == actions;
        }
        return set;
    }

    const Space& space_;
    Values bound_;
    std::map<std::string, Table> tables_;
};

}  // namespace

Set states_where(const Mu& formula, const Space& space) {
    return Evaluator(space).where(formula, Evaluator::Over::states);
}

Set labels_where(const Mu& formula, const Space& space) {
    return Evaluator(space).where(formula, Evaluator::Over::labels);
}

}  // namespace lockstep::twin
