#include "notations/custom/reader/definitions.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "notations/custom/reader/clause_builder.hpp"
#include "notations/custom/reader/forms.hpp"

namespace lockstep::custom::reader {
namespace {

using Kind = ast::Term::Kind;

/// A clause up to its outputs.
rules::Clause begin_clause(ClauseBuilder& builder, const Callable& callable, const ast::Term& head,
                           const std::vector<ast::Premise>& premises) {
    rules::Clause clause;
    for (const Sort sort : builder.operand_sorts(head, callable.signature.inputs)) {
        clause.inputs.push_back(builder.pattern(head.operands[clause.inputs.size()], sort));
    }
    clause.premises = builder.premises(premises);
    return clause;
}

void build_function(Scope& scope, const Callable& function) {
    const ast::Name& name = function.declaration->name;
    if (function.declaration->equations.empty()) {
        scope.diagnostics.error(name.location, fmt::format("the function {} has no equations", in_quotes(name.text)),
                                fmt::format("put them after it, as '{}(PATTERNS) = VALUE;'", name.text));
    }
    for (const ast::Equation& equation : function.declaration->equations) {
        if (equation.head.kind != Kind::call || equation.head.name.text != name.text) {
            scope.diagnostics.error(
                equation.head.location, "this is not an equation of " + in_quotes(name.text),
                fmt::format("equations come right after their 'function', and these start with '{}(...) ='",
                            name.text));
            continue;
        }
        note_use(equation.head.name.location, name.location);
        ClauseBuilder builder(scope, function.unit);
        rules::Clause clause = begin_clause(builder, function, equation.head, equation.premises);
        clause.location = equation.location;
        clause.outputs.push_back(builder.expression(equation.value, function.signature.outputs.front()));
        clause.slots = builder.finish();
        scope.language.program.definitions[function.definition].clauses.push_back(std::move(clause));
    }
}

/// The relation that a rule is for. Null after a report.
const Callable* concluded(Scope& scope, UnitId unit, const ast::Premise& conclusion) {
    const ast::Term& head = conclusion.left;
    if (conclusion.kind == ast::Premise::Kind::match || head.kind != Kind::call) {
        scope.diagnostics.error(conclusion.location, "this cannot be the conclusion of a rule",
                                "write 'relation(PATTERNS) -> VALUES'; premises stand above a line of dashes");
        return nullptr;
    }
    const auto place = scope.callable_names.resolve(unit, head.name, "declare it with 'relation'");
    if (!place) {
        return nullptr;
    }
    const Callable& relation = scope.callables[*place];
    if (relation.signature.is_function) {
        scope.diagnostics.error(head.name.location, in_quotes(head.name.text) + " is a function, so it has no rules",
                                "give it equations, or declare it with 'relation'");
    } else if (relation.declaration->is_parameter) {
        scope.diagnostics.error(head.name.location,
                                in_quotes(head.name.text) + " is a parameter, so it has no rules here",
                                "the file that says 'compose' gives them");
    } else {
        return &relation;
    }
    return nullptr;
}

void build_rules(Scope& scope, UnitId unit) {
    std::map<std::pair<const Callable*, std::string>, Location> names;
    for (const ast::Rule& rule : scope.units[unit].file.rules) {
        const Callable* relation = concluded(scope, unit, rule.conclusion);
        if (relation == nullptr) {
            continue;
        }
        if (const auto [first, is_new] = names.try_emplace({relation, rule.name.text}, rule.name.location); !is_new) {
            scope.diagnostics.warning(rule.name.location,
                                      "another rule of this relation is named " + in_quotes(rule.name.text),
                                      fmt::format("it is {}; a derivation shows rules by their names",
                                                  place_of(first->second, rule.name.location)));
        }
        ClauseBuilder builder(scope, unit);
        rules::Clause clause = begin_clause(builder, *relation, rule.conclusion.left, rule.premises);
        clause.name = rule.name.text;
        clause.location = rule.name.location;
        for (const ast::Term* output : builder.outputs_of(rule.conclusion, *relation)) {
            clause.outputs.push_back(builder.expression(*output, relation->signature.outputs[clause.outputs.size()]));
        }
        clause.slots = builder.finish();
        scope.language.program.definitions[relation->definition].clauses.push_back(std::move(clause));
    }
}

/// The constructor of the nodes that a pattern of a check is for.
rules::Symbol head_of(Scope& scope, UnitId unit, const ast::Term& pattern) {
    if (pattern.kind == Kind::alias) {
        return head_of(scope, unit, pattern.operands.front());
    }
    const bool is_constructed = pattern.kind == Kind::construct;
    const auto found = is_constructed ? scope.constructor_names.find(unit, pattern.name.text) : std::nullopt;
    const auto symbol = static_cast<rules::Symbol>(found.value_or(0));
    if (!is_constructed || (found && !scope.language.program.constructor(symbol).is_syntax)) {
        scope.diagnostics.error(pattern.location, "this is no node of a model",
                                "a check starts with a constructor of the grammar, as in 'check Var(x)'");
    }
    return symbol;
}

void build_check(Scope& scope, UnitId unit, const ast::Check& written) {
    std::vector<rules::Definition>& definitions = scope.language.program.definitions;
    Check check{.severity = written.severity};
    ClauseBuilder builder(scope, unit);
    rules::Clause clause{.name = "check", .location = written.location};
    const rules::Slot node = written.place ? 0 : builder.hidden_slot("_node");
    for (const ast::Term& head : written.heads) {
        check.heads.push_back(head_of(scope, unit, head));
        clause.inputs.push_back(builder.pattern(head, scope.sorts.unknown()));
    }
    clause.premises = builder.premises(written.premises);
    if (written.place) {
        clause.outputs.push_back(builder.expression(*written.place, scope.sorts.unknown()));
    } else {
        rules::Pattern& first = clause.inputs.front();
        first = {.kind = rules::Pattern::Kind::bind, .slot = node, .operands = row_of(std::move(first))};
        clause.outputs.push_back({.kind = rules::Expr::Kind::variable, .location = written.location, .slot = node});
    }
    clause.outputs.push_back(builder.expression(written.message, Sorts::text));
    clause.outputs.push_back(written.hint ? builder.expression(*written.hint, Sorts::text)
                                          : rules::Expr{.kind = rules::Expr::Kind::text, .location = written.location});
    clause.slots = builder.finish();
    check.relation = static_cast<rules::DefinitionId>(definitions.size());
    definitions.push_back({"check", written.location, false, written.heads.size(), 3, row_of(std::move(clause))});
    scope.language.checks.push_back(std::move(check));
}

}  // namespace

void build_definitions(Scope& scope) {
    for (const Callable& callable : scope.callables) {
        if (callable.signature.is_function && !callable.declaration->is_parameter) {
            build_function(scope, callable);
        }
    }
    for (const UnitId unit : scope.members) {
        build_rules(scope, unit);
        for (const ast::Check& check : scope.units[unit].file.checks) {
            build_check(scope, unit, check);
        }
    }
}

}  // namespace lockstep::custom::reader
