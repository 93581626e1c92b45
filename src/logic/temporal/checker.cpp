#include "logic/temporal/checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/budget.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/checker.hpp"
#include "data/expr_parser.hpp"
#include "data/terms.hpp"
#include "logic/action_names.hpp"
#include "logic/temporal/formula.hpp"
#include "logic/temporal/machine_names.hpp"
#include "logic/temporal/parser.hpp"

namespace lockstep::logic::temporal {
namespace {

using data::Expr;

class Checker {
  public:
    Checker(const Property& property, const data::Scope& scope, const lts::Alphabet& labels, Diagnostics& diagnostics)
        : kind_(property.kind), scope_(&scope), labels_(labels), diagnostics_(diagnostics) {}

    /// Whether it is an expression of the data language, with no action or temporal operator in it.
    bool is_expression(const Expr& expr) {
        if (expr.op == data::Op::name) {
            return expr.operands.empty() ? scope_->knows(expr.name) || !may_be_action(expr.name) : is_call(expr);
        }
        if (is_quantifier(expr)) {
            bool is_plain = true;
            for_each_value(expr, 1, [&] { is_plain = is_expression(expr.operands[2]); });
            return is_plain;
        }
        if (expr.op < data::Op::negation || expr.op > data::Op::not_equal) {
            const std::optional<std::string> dotted = data::dotted_name(expr);
            return !dotted || scope_->knows(*dotted) || !is_action(*dotted);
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
            atom.expr = state_condition(expr);
            return atom;
        }
        if (is_quantifier(expr)) {
            std::vector<Formula> all;
            for_each_value(expr, SIZE_MAX, [&] { all.push_back(formula(expr.operands[2])); });
            return all.size() == 1
                       ? all.front()
                       : make(expr.name == "forall" ? Op::conjunction : Op::disjunction, expr.location, std::move(all));
        }
        if (expr.op == data::Op::name || expr.op == data::Op::form) {
            return expr.name.starts_with(operator_mark) ? operation(expr) : action(expr);
        }
        const std::map<data::Op, Op> connectives{
            {data::Op::negation, Op::negation},       {data::Op::conjunction, Op::conjunction},
            {data::Op::disjunction, Op::disjunction}, {data::Op::implication, Op::implication},
            {data::Op::equal, Op::equivalence},       {data::Op::not_equal, Op::equivalence}};
        Formula joined = make(connectives.at(expr.op), expr.location, operands(expr));
        return expr.op == data::Op::not_equal ? make(Op::negation, expr.location, {std::move(joined)}) : joined;
    }

    Expr state_condition(Expr expr) {
        parse_calls(expr);
        faults_.push_back(scope_->check_condition(expr, diagnostics_));
        return expr;
    }

    /// Where one of the conditions so far has no value.
    Expr fault() const { return data::any_of(faults_); }

    /// Goes through the places in which either a condition or an action can stand.
    void report_double_meanings(const Expr& expr) {
        const bool is_operator =
            expr.op == data::Op::name && expr.name.starts_with(operator_mark) && expr.name.back() != '"';
        if (is_quantifier(expr)) {
            report_double_meanings(expr.operands[2]);
        } else if (is_operator || (expr.op >= data::Op::negation && expr.op <= data::Op::implication) ||
                   expr.name == "<->") {
            std::ranges::for_each(expr.operands, [&](const Expr& operand) { report_double_meanings(operand); });
        } else {
            report_double_meaning(expr, *scope_, labels_, diagnostics_);
        }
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
    static bool is_quantifier(const Expr& expr) {
        return expr.op == data::Op::form && (expr.name == "forall" || expr.name == "exists");
    }

    /// Calls `visit` with the quantifier's name standing for each of its first values.
    void for_each_value(const Expr& quantifier, std::size_t most, const std::function<void()>& visit) {
        const data::TypePtr type = scope_->index_type_of(quantifier.operands[1], diagnostics_);
        note_declaration(quantifier.operands[0].location, SymbolKind::parameter);
        for (std::size_t i = 0; type && i < std::min(most, type->size()); ++i) {
            if (++instances_ > data::Scope::max_cells) {
                throw InputError(quantifier.location,
                                 "this property has more than " + counted(data::Scope::max_cells, "instance"),
                                 "narrow the ranges");
            }
            const data::Value value = type->low + static_cast<data::Value>(i);
            data::Scope inside(scope_);
            inside.add(quantifier.operands[0].name,
                       {.location = quantifier.operands[0].location,
                        .value = type->is_integer() ? data::number(value) : data::constant(type, value)});
            const data::Scope* const outer = std::exchange(scope_, &inside);
            visit();
            scope_ = outer;
        }
    }

    bool is_call(const Expr& expr) const {
        const data::Meaning* meaning = scope_->find(expr.name);
        return meaning != nullptr && meaning->kind != data::Meaning::Kind::value
                   ? meaning->kind == data::Meaning::Kind::function || meaning->kind == data::Meaning::Kind::constructor
                   : is_machine() && data::Checker::is_built_in(expr.name) && !is_action(expr.name);
    }

    /// The parser has left arguments as text. A state whose name is no identifier is written `In("name")`.
    void parse_calls(Expr& expr) {
        if (expr.op == data::Op::name && expr.name.starts_with(operator_mark)) {
            diagnostics_.error(expr.location, "this is no condition on one state",
                               "temporal operators and actions belong in 'ltl' or 'ctl'");
            expr = {.location = expr.location};
        }
        for (Expr& operand : expr.operands) {
            if (expr.op != data::Op::name) {
                parse_calls(operand);
                continue;
            }
            data::Parser parser(operand.location, diagnostics_);
            operand = expr.name == "In" && parser.peek().kind == data::TokenKind::string
                          ? Expr{data::Op::name, operand.location, parser.take().unquoted()}
                          : data::parse_expression(parser);
            parser.expect_end();
        }
    }

    bool is_machine() const { return scope_->works_out_constants(); }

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
        std::vector<std::string> all = scope_->names();
        all.insert(all.end(), action_names_.begin(), action_names_.end());
        const bool has_variables = scope_->names().size() > data::boolean_type()->size();
        const std::string nearest = suggestion(name, all);
        return !has_variables || (!nearest.empty() && nearest != suggestion(name, scope_->names()));
    }

    std::vector<Formula> operands(const Expr& expr) {
        std::vector<Formula> all;
        all.reserve(expr.operands.size());
        for (const Expr& operand : expr.operands) {
            all.push_back(formula(operand));
        }
        return all;
    }

    void warn_if_action(const Expr& expr, const std::string& keyword) const {
        if (std::ranges::binary_search(action_names_, keyword)) {
            diagnostics_.warning(expr.location,
                                 in_quotes(keyword) + " is both a keyword and an action, and is read as the keyword",
                                 "write the action in double quotes");
        }
    }

    Formula action(const Expr& expr) const {
        if (expr.name == "deadlock" && expr.operands.empty()) {
            warn_if_action(expr, "deadlock");
            return make(Op::deadlock, expr.location);
        }
        Formula atom = make(Op::action, expr.location);
        atom.action.name = data::dotted_name(expr).value_or(expr.name);
        note_member_use(name_in(expr.location, atom.action.name), label_group);
        for (const Expr& argument :
             std::span(expr.operands).first(expr.op == data::Op::form ? 0 : expr.operands.size())) {
            (atom.action.arguments ? *atom.action.arguments : atom.action.arguments.emplace())
                .push_back(is_machine() ? spell_argument(argument, *scope_) : argument.name);
        }
        if (is_machine()) {
            require_label(atom, labels_, diagnostics_);
        }
        return atom;
    }

    Formula operation(const Expr& expr) {
        const std::string name = expr.name.substr(1);
        if (name == "\"") {
            Formula atom = make(Op::action, expr.location);
            atom.action = {.name = expr.operands.front().name, .is_text = true};
            note_member_use(name_in(expr.location, atom.action.name.substr(0, atom.action.name.find('('))),
                            label_group);
            return atom;
        }
        if (name == "enabled") {
            warn_if_action(expr, name);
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

    std::vector<Expr> faults_;
    std::size_t instances_ = 0;
    Property::Kind kind_;
    const data::Scope* scope_;
    const lts::Alphabet& labels_;
    Diagnostics& diagnostics_;
    std::vector<std::string> action_names_ = action_names(labels_);
};

}  // namespace

void check_condition(Property& property, const data::Scope& scope, const lts::Alphabet& labels,
                     Diagnostics& diagnostics) {
    property.condition = Checker(property, scope, labels, diagnostics).state_condition(std::move(property.condition));
}

void check_claim(Property& property, const data::Scope& scope, const lts::Alphabet& labels, Diagnostics& diagnostics) {
    Claim& claim = *property.temporal;
    Checker checker(property, scope, labels, diagnostics);
    const auto needs_values = [&] {
        const bool may_lack_one = !data::is_false(checker.fault());
        property.text += may_lack_one ? ", and its conditions always have a value" : "";
        return may_lack_one;
    };
    checker.report_double_meanings(claim.written);
    if (property.kind == Property::Kind::always) {
        if (claim.assumptions.empty() && checker.is_expression(claim.written.operands.front())) {
            property.condition = checker.state_condition(std::move(claim.written.operands.front()));
            property.temporal = nullptr;
            needs_values();
            return;
        }
        property.kind = Property::Kind::ltl;
    }
    claim.formula = checker.formula(claim.written);
    for (const Assumption& assumption : claim.assumptions) {
        claim.fairness.push_back(checker.fairness(assumption));
        claim.always_feasible = claim.always_feasible && assumption.kind != Assumption::Kind::often;
    }
    // Taking a condition without a value as false would make the verdict depend on where a `not` stands.
    if (needs_values()) {
        const Location& at = claim.written.location;
        Formula has_values = make(Op::state, at);
        has_values.expr = data::negated(checker.fault());
        const Quantifier quantifier = property.kind == Property::Kind::ctl ? Quantifier::all : Quantifier::none;
        claim.formula = make(Op::conjunction, at, {claim.formula, make(Op::globally, at, {has_values}, quantifier)});
    }
}

}  // namespace lockstep::logic::temporal
