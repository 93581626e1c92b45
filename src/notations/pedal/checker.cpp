#include "notations/pedal/checker.hpp"

#include <fmt/core.h>

#include <unordered_map>
#include <unordered_set>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/scope.hpp"
#include "lts/alphabet.hpp"
#include "notations/pedal/vocabulary.hpp"

namespace lockstep::pedal {
namespace {

std::string first_is_on(const Location& first) { return fmt::format("the first is on line {}", first.position().line); }

class Checker {
  public:
    Checker(Syntax& syntax, Diagnostics& diagnostics)
        : syntax_(syntax),
          diagnostics_(diagnostics),
          variables_(variables_of(syntax)),
          scope_(variables_),
          read_(variables_.size()) {}

    void run() {
        declarations();
        if (diagnostics_.has_errors()) {
            return;  // every use of a name declared twice would only repeat that mistake
        }
        init();
        rules();
        std::unordered_set<std::string_view> mentioned;
        for (const logic::Property& property : syntax_.properties) {
            mentioned.insert(property.words.begin(), property.words.end());
        }
        for (std::size_t i = 0; i < variables_.size(); ++i) {
            if (!read_[i] && variables_[i].location && !mentioned.contains(variables_[i].name)) {
                diagnostics_.warning(variables_[i].location, in_quotes(variables_[i].name) + " is never read",
                                     "it adds states but cannot change what the model does");
            }
        }
    }

  private:
    void declarations() {
        std::unordered_map<std::string, Location> declared;
        for (const auto& names : {plane_type()->names, xray_type()->names, {"OutputType", "OutputPlane"}}) {
            for (const std::string& name : names) {
                declared[name] = {};
            }
        }
        for (const auto* names : {&syntax_.actions, &syntax_.booleans, &syntax_.planes}) {
            for (const data::Name& name : *names) {
                const auto [first, added] = declared.try_emplace(name.text, name.location);
                if (!added && first->second) {
                    diagnostics_.error(name.location, in_quotes(name.text) + " is declared twice",
                                       fmt::format("it is also on line {}", first->second.position().line));
                } else if (!added) {
                    diagnostics_.error(name.location, in_quotes(name.text) + " is built in", "choose another name");
                }
            }
        }
        for (const data::Name& action : syntax_.actions) {
            if (action.text == output_action || lts::is_reserved_action(action.text)) {
                diagnostics_.error(action.location, in_quotes(action.text) + " has a meaning of its own in traces",
                                   "choose another name for the action");
            }
        }
        if (syntax_.actions.empty()) {
            diagnostics_.error(syntax_.start, "the model has no input action", "list them after 'InActions:'");
        }
    }

    void init() {
        std::vector<Location> set_at(variables_.size());
        for (Statement& statement : syntax_.init) {
            assignment(statement);
            data::for_each_variable(statement.value, [&](const data::Expr& used) {
                if (!set_at[used.value] && variables_[used.value].location) {
                    diagnostics_.error(used.location, in_quotes(used.name) + " is read before it has a value",
                                       "move its initial value up");
                }
            });
            const data::Expr& target = statement.target;
            if (target.op != data::Op::variable) {
                continue;
            }
            if (!variables_[target.value].location) {
                diagnostics_.error(target.location, in_quotes(target.name) + " cannot be set in 'Init'",
                                   "the output always starts as Standby, NONE");
            } else if (set_at[target.value]) {
                diagnostics_.error(target.location, in_quotes(target.name) + " has a second initial value",
                                   first_is_on(set_at[target.value]));
            }
            set_at[target.value] = target.location;
        }
        for (std::size_t i = 0; i < variables_.size(); ++i) {
            const data::Variable& variable = variables_[i];
            if (!set_at[i] && variable.location) {
                diagnostics_.error(
                    variable.location, in_quotes(variable.name) + " has no initial value",
                    fmt::format("add '{} := {};' under 'Init:'", variable.name, variable.type->spell(0)));
            }
        }
    }

    void rules() {
        std::vector<std::string> actions;
        std::unordered_map<std::string, Location> rule_of;
        for (const data::Name& action : syntax_.actions) {
            actions.push_back(action.text);
            note_member(action.location, label_group);
            rule_of[action.text] = {};
        }
        for (Rule& rule : syntax_.rules) {
            const data::Name& action = rule.action;
            note_member_use(action.location, label_group);
            const auto first = rule_of.find(action.text);
            if (diagnostics_.full()) {
                return;
            }
            if (first == rule_of.end()) {
                diagnostics_.error(action.location, "unknown action " + in_quotes(action.text),
                                   suggestion(action.text, actions, "add it to 'InActions:'"));
            } else if (first->second) {
                diagnostics_.error(action.location, "a second rule for " + in_quotes(action.text),
                                   first_is_on(first->second) + "; join the two with 'or' and 'if'");
            } else {
                first->second = action.location;
            }
            condition(rule.guard, "a guard");
            statements(rule.body);
        }
        for (const data::Name& action : syntax_.actions) {
            if (!rule_of[action.text]) {
                diagnostics_.error(action.location, "no rule for " + in_quotes(action.text),
                                   fmt::format("add 'Rule: {} guard: ... do: ...', or remove the action", action.text));
            }
        }
    }

    void statements(std::vector<Statement>& list) {
        for (Statement& statement : list) {
            if (statement.kind == Statement::Kind::assignment) {
                assignment(statement);
            } else {
                condition(statement.value, "'if'");
                statements(statement.then_branch);
                statements(statement.else_branch);
            }
        }
    }

    void assignment(Statement& statement) {
        data::Expr& target = statement.target;
        scope_.check(target, diagnostics_);
        if (target.op == data::Op::constant) {
            diagnostics_.error(target.location, in_quotes(target.name) + " is a value, not a variable",
                               "the variable stands on the left of ':='");
        }
        scope_.check(statement.value, target.type, in_quotes(target.name), diagnostics_);
        note_reads(statement.value);
    }

    void condition(data::Expr& expr, const std::string& role) {
        scope_.check(expr, data::boolean_type(), role, diagnostics_);
        note_reads(expr);
    }

    void note_reads(const data::Expr& expr) {
        data::for_each_variable(expr, [&](const data::Expr& used) { read_[used.value] = true; });
    }

    Syntax& syntax_;
    Diagnostics& diagnostics_;
    std::vector<data::Variable> variables_;
    data::Scope scope_;
    std::vector<bool> read_;
};

}  // namespace

void check(Syntax& syntax, Diagnostics& diagnostics) { Checker(syntax, diagnostics).run(); }

}  // namespace lockstep::pedal
