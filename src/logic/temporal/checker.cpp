#include "logic/temporal/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "logic/action_names.hpp"
#include "logic/temporal/formula.hpp"
#include "logic/temporal/parser.hpp"

namespace lockstep::logic::temporal {
namespace {

using data::Expr;

class Checker {
  public:
    Checker(const Property& property, const data::Scope& scope, const lts::Alphabet& labels, Diagnostics& diagnostics)
        : kind_(property.kind), scope_(scope), labels_(labels), diagnostics_(diagnostics) {}

    /// Whether it is an expression of the data language, with no action or temporal operator in it.
    bool is_expression(const Expr& expr) const {
        if (expr.op == data::Op::name) {
            return expr.operands.empty() && (scope_.knows(expr.name) || !may_be_action(expr.name));
        }
        const bool compares = expr.op == data::Op::equal || expr.op == data::Op::not_equal;
        return std::ranges::all_of(expr.operands, [&](const Expr& operand) {
            // An unknown name in a comparison is a misspelt value.
            return is_expression(operand) || (compares && operand.operands.empty() && !is_action(operand.name));
        });
    }

    Formula formula(const Expr& expr) {
        checkpoint();
        if (expr.op == data::Op::name && expr.operands.empty() && (expr.name == "true" || expr.name == "false")) {
            return make(expr.name == "true" ? Op::truth : Op::falsity, expr.location);
        }
        if (is_expression(expr)) {
            Formula atom = make(Op::state, expr.location);
            atom.expr = expr;
            scope_.check(atom.expr, data::boolean_type(), "a property", diagnostics_);
            return atom;
        }
        if (expr.op == data::Op::name) {
            return expr.name.starts_with(operator_mark) ? operation(expr) : action(expr);
        }
        const std::map<data::Op, Op> connectives{
            {data::Op::negation, Op::negation},       {data::Op::conjunction, Op::conjunction},
            {data::Op::disjunction, Op::disjunction}, {data::Op::implication, Op::implication},
            {data::Op::equal, Op::equivalence},       {data::Op::not_equal, Op::equivalence}};
        Formula joined = make(connectives.at(expr.op), expr.location, operands(expr));
        return expr.op == data::Op::not_equal ? make(Op::negation, expr.location, {std::move(joined)}) : joined;
    }

    Fairness fairness(const Assumption& assumption) {
        const Location& at = assumption.subject.location;
        const Formula deadlock = make(Op::deadlock, at);
        if (assumption.kind == Assumption::Kind::often) {
            return {assumption.premise ? condition(*assumption.premise) : make(Op::truth, at),
                    make(Op::disjunction, at, {condition(assumption.subject), deadlock})};
        }
        const Formula taken = actions(assumption.subject);
        const Formula enabled = make(Op::enabled, at, {taken});
        if (assumption.kind == Assumption::Kind::strong) {
            return {enabled, taken};
        }
        const Formula idle = make(Op::negation, at, {make(Op::busy, at)});
        const Formula disabled = make(Op::conjunction, at, {idle, make(Op::negation, at, {enabled})});
        return {idle, make(Op::disjunction, at, {taken, disabled})};
    }

  private:
    bool is_action(const std::string& name) const {
        return name == "deadlock" || name == "tau" || std::ranges::binary_search(action_names_, name);
    }

    /// A name that the model lacks is taken as a missing action, which is only a warning, unless it is more likely a
    /// misspelt variable, or stands in an `always`, where actions are rare.
    bool may_be_action(const std::string& name) const {
        checkpoint();
        if (is_action(name) || kind_ == Property::Kind::always) {
            return is_action(name);
        }
        std::vector<std::string> all = scope_.names();
        all.insert(all.end(), action_names_.begin(), action_names_.end());
        const bool has_variables = scope_.names().size() > data::boolean_type()->size();
        const std::string nearest = suggestion(name, all);
        return !has_variables || (!nearest.empty() && nearest != suggestion(name, scope_.names()));
    }

    std::vector<Formula> operands(const Expr& expr) {
        std::vector<Formula> all;
        all.reserve(expr.operands.size());
        for (const Expr& operand : expr.operands) {
            all.push_back(formula(operand));
        }
        return all;
    }

    static Formula action(const Expr& expr) {
        if (expr.name == "deadlock" && expr.operands.empty()) {
            return make(Op::deadlock, expr.location);
        }
        Formula atom = make(Op::action, expr.location);
        atom.action.name = expr.name;
        for (const Expr& argument : expr.operands) {
            (atom.action.arguments ? *atom.action.arguments : atom.action.arguments.emplace()).push_back(argument.name);
        }
        return atom;
    }

    Formula operation(const Expr& expr) {
        const std::string name = expr.name.substr(1);
        if (name == "\"") {
            Formula atom = make(Op::action, expr.location);
            atom.action = {.name = expr.operands.front().name, .is_text = true};
            return atom;
        }
        if (name == "enabled") {
            return make(Op::enabled, expr.location, {actions(expr.operands.front())});
        }
        const bool quantified = name.size() == 2;
        if (quantified && kind_ != Property::Kind::ctl) {
            diagnostics_.error(expr.location, "'A' and 'E' belong to CTL", "start the property with 'ctl'");
        } else if (!quantified && kind_ == Property::Kind::ctl) {
            diagnostics_.error(expr.location, fmt::format("in CTL, '{}' needs 'A' or 'E'", name),
                               expr.operands.size() == 1 ? fmt::format("write 'A{0}' or 'E{0}', or use 'ltl'", name)
                                                         : fmt::format("write 'A[p {} q]', or use 'ltl'", name));
        }
        const std::map<char, Op> operators{{'X', Op::next},  {'F', Op::eventually}, {'G', Op::globally},
                                           {'U', Op::until}, {'W', Op::weak_until}, {'R', Op::release}};
        return make(operators.at(name.back()), expr.location, operands(expr),
                    !quantified           ? Quantifier::none
                    : name.front() == 'A' ? Quantifier::all
                                          : Quantifier::some);
    }

    Formula condition(const Expr& expr) {
        Formula result = formula(expr);
        if (!result.is_condition) {
            diagnostics_.error(expr.location, "an assumption cannot have temporal operators",
                               "in LTL, write 'ASSUMPTION implies FORMULA'");
        }
        return result;
    }

    static bool names_actions(const Formula& formula) {
        return formula.op == Op::action || formula.op == Op::truth ||
               (formula.op >= Op::negation && formula.is_condition &&
                std::ranges::all_of(formula.operands, names_actions));
    }

    Formula actions(const Expr& expr) {
        const bool had_errors = diagnostics_.has_errors();
        Formula result = formula(expr);
        if (!names_actions(result) && had_errors == diagnostics_.has_errors()) {
            diagnostics_.error(expr.location, "expected an action, or several joined by 'or'",
                               "a condition on states is assumed with 'often'");
        }
        return result;
    }

    Property::Kind kind_;
    const data::Scope& scope_;
    const lts::Alphabet& labels_;
    Diagnostics& diagnostics_;
    std::vector<std::string> action_names_ = action_names(labels_);
};

}  // namespace

void check_claim(Property& property, const data::Scope& scope, const lts::Alphabet& labels, Diagnostics& diagnostics) {
    Claim& claim = *property.temporal;
    Checker checker(property, scope, labels, diagnostics);
    if (property.kind == Property::Kind::always) {
        if (claim.assumptions.empty() && checker.is_expression(claim.written.operands.front())) {
            property.condition = std::move(claim.written.operands.front());
            property.temporal = nullptr;
            scope.check(property.condition, data::boolean_type(), "a property", diagnostics);
            return;
        }
        property.kind = Property::Kind::ltl;
    }
    claim.formula = checker.formula(claim.written);
    for (const Assumption& assumption : claim.assumptions) {
        claim.fairness.push_back(checker.fairness(assumption));
        claim.always_feasible = claim.always_feasible && assumption.kind != Assumption::Kind::often;
    }
}

}  // namespace lockstep::logic::temporal
