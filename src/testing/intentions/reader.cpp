#include <fmt/core.h>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "testing/intentions/constants.hpp"
#include "testing/intentions/passes.hpp"
#include "testing/intentions/syntax.hpp"
#include "testing/intentions/term_checker.hpp"

namespace lockstep::testing::intentions {
namespace {

using Kind = Term::Kind;

/// The range of a formula variable that is in no intention. Leaving out `not not`, and `T` as an operand of `not` and
/// `and`, makes it finite for each number of events.
constexpr std::string_view any_formula = R"(
    helper Any, Some, Plain;
    var t, u: formula;
    T in Any;
    t in Some => t in Any;
    t in Plain => t in Some;
    t in Plain => not t in Some;
    t in Any => <_ with _> t in Plain;
    t in Some, u in Some => t and u in Plain;
)";

void add_conjuncts(std::vector<Term>& all, Term term) {
    if (term.kind != Kind::conjunction) {
        all.push_back(std::move(term));
        return;
    }
    for (Term& operand : term.operands) {
        add_conjuncts(all, std::move(operand));
    }
}

void substitute(Term& term, std::size_t variable, const Term& value) {
    const auto is_it = [&](const Term& part) { return part.kind == Kind::variable && part.index() == variable; };
    std::vector<Term> operands;
    for (Term& operand : term.operands) {
        if (!is_it(operand)) {
            substitute(operand, variable, value);
            operands.push_back(std::move(operand));
        } else if (value.kind == Kind::formula) {
            operands.insert(operands.end(), value.operands.begin(), value.operands.end());
        } else {
            operands.push_back(value);
        }
    }
    term.operands = std::move(operands);
}

/// Whether an equation only gives a name to an input, an answer or a formula without `and`.
std::optional<std::size_t> abbreviation(const Axiom& axiom, const Term& name, const Term& value) {
    if (!name.is_lone() && (name.kind != Kind::variable || (value.kind != Kind::input && value.kind != Kind::answer))) {
        return std::nullopt;
    }
    const std::size_t variable = variables_of(name)[0];
    const bool is_drawn = std::ranges::any_of(axiom.conditions, [&](const Term& other) {
        return other.kind == Kind::member && other.operands[0].is_lone() && variables_of(other)[0] == variable;
    });
    const bool is_plain = !is_drawn && !axiom.variables[variable].hypothesis && !value.has(Kind::conjunction) &&
                          std::ranges::count(variables_of(value), variable) == 0;
    return is_plain ? std::optional(variable) : std::nullopt;
}

/// Writes out such names, so that the model can bind the variables within them.
void expand_abbreviations(Axiom& axiom) {
    for (std::size_t i = axiom.conditions.size(); i-- > 0;) {
        const Term equation = axiom.conditions[i];
        for (std::size_t side = 0; side < 2 && (equation.kind == Kind::equal || equation.kind == Kind::same_formula);
             ++side) {
            const Term& value = equation.operands[1 - side];
            const std::optional<std::size_t> variable = abbreviation(axiom, equation.operands[side], value);
            if (!variable) {
                continue;
            }
            axiom.conditions.erase(axiom.conditions.begin() + static_cast<std::ptrdiff_t>(i));
            axiom.conditions.push_back(std::move(axiom.formula));
            std::size_t size = 0;
            for (Term& term : axiom.conditions) {
                size += std::ranges::count(variables_of(term), *variable) * value.operands.size();
                if (size > max_events) {
                    throw InputError(equation.location,
                                     "this makes formulas of more than " + format_count(max_events) + " operators");
                }
                substitute(term, *variable, value);
            }
            axiom.formula = std::move(axiom.conditions.back());
            axiom.conditions.pop_back();
            break;
        }
    }
}

class ModuleReader {
  public:
    ModuleReader(Module& module, Diagnostics& diagnostics) : module_(module), diagnostics_(diagnostics) {}

    void read(const Syntax& syntax, bool is_built_in) {
        for (const auto& [name, is_helper] : syntax.intentions) {
            if (!scope_.intentions.try_emplace(name.text, module_.intentions.size()).second) {
                diagnostics_.error(name.location, "the intention " + in_quotes(name.text) + " is declared twice");
            }
            note_member(name.location, "intention", name.location.source.get());
            module_.intentions.push_back({name.text, name.location, is_helper, is_built_in});
        }
        for (const auto& [name, kind] : syntax.variables) {
            note_member(name.location, "variable", name.location.source.get());
            if (name.text == "T" || name.text == "_") {
                diagnostics_.error(name.location, in_quotes(name.text) + " cannot be the name of a variable");
            } else if (!scope_.variables.try_emplace(name.text, type_named(kind)).second) {
                diagnostics_.error(name.location, "the variable " + in_quotes(name.text) + " is declared twice");
            }
        }
        for (const Syntax::Axiom& axiom : syntax.axioms) {
            add(axiom);
        }
    }

  private:
    Type type_named(const data::Name& name) {
        std::map<std::string, Type> types{{"formula", {Type::Kind::formula}},
                                          {"input", {Type::Kind::input}},
                                          {"output", {Type::Kind::answer}},
                                          {"integer", {Type::Kind::integer}},
                                          {"boolean", {Type::Kind::boolean}}};
        std::vector<std::string> names{"formula", "input", "output", "integer", "boolean"};
        const std::vector<lts::Subject::Sort>& sorts = module_.vocabulary->signature().sorts;
        for (SortId sort = 0; sort < sorts.size(); ++sort) {
            types.try_emplace(sorts[sort].name, module_.vocabulary->type_of(sort));
            names.push_back(sorts[sort].name);
        }
        if (!types.contains(name.text)) {
            diagnostics_.error(name.location, "unknown kind of variable " + in_quotes(name.text),
                               suggestion(name.text, names, "write " + listed(names, "or")));
        }
        note_member_use(name_in(name.location, name.text), sort_group);
        return types[name.text];
    }

    void add_hypothesis(const data::Expr& expr, Axiom& axiom, TermChecker& checker) {
        const bool by_ways = expr.name == "subuniformity";
        std::vector<Hypothesis>& all = module_.hypotheses;
        auto place = std::ranges::find_if(
            all, [&](const Hypothesis& one) { return one.axiom == module_.axioms.size() && one.by_ways == by_ways; });
        place = place == all.end() ? all.insert(place, {module_.axioms.size(), by_ways}) : place;
        for (const data::Expr& operand : expr.operands) {
            const std::optional<std::size_t> variable = checker.variable(operand);
            if (!variable) {
                diagnostics_.error(operand.location, in_quotes(operand.location.text()) + " is not a variable",
                                   fmt::format("{} takes declared variables", expr.name));
            } else if (axiom.variables[*variable].hypothesis) {
                diagnostics_.error(operand.location, in_quotes(operand.name) + " is under a hypothesis already");
            } else {
                axiom.variables[*variable].hypothesis = place - all.begin();
                place->variables.push_back(*variable);
            }
        }
    }

    void add_condition(const data::Expr& expr, Axiom& axiom, TermChecker& checker) {
        if (expr.op == data::Op::conjunction) {
            for (const data::Expr& operand : expr.operands) {
                add_condition(operand, axiom, checker);
            }
        } else if (expr.op == data::Op::name && !expr.operands.empty() &&
                   (expr.name == "uniformity" || expr.name == "subuniformity")) {
            add_hypothesis(expr, axiom, checker);
        } else {
            add_conjuncts(axiom.conditions, checker.check(expr, {Type::Kind::boolean}));
        }
    }

    void add(const Syntax::Axiom& written) {
        Axiom axiom;
        TermChecker checker(scope_, *module_.vocabulary, axiom, diagnostics_);
        for (const data::Expr& condition : written.conditions) {
            add_condition(condition, axiom, checker);
        }
        axiom.formula = checker.check(written.formula, {Type::Kind::formula});
        axiom.intention = checker.intention(written.intention);
        const auto branches = std::ranges::count(axiom.formula.operands, Kind::conjunction, &Term::kind);
        if (axiom.conditions.size() > max_parts || axiom.variables.size() + branches > max_parts) {
            diagnostics_.error(written.formula.location, "this axiom is too large",
                               fmt::format("the limits are {0} conditions, and {0} variables and 'and's together",
                                           format_count(max_parts)));
        }
        if (!diagnostics_.has_errors()) {
            expand_abbreviations(axiom);
            fold_constants(axiom, *module_.vocabulary);
            module_.intentions[axiom.intention].axioms.push_back(module_.axioms.size());
        }
        module_.axioms.push_back(std::move(axiom));
    }

    Module& module_;
    Diagnostics& diagnostics_;
    Scope scope_;
};

}  // namespace

Module read_module(const std::shared_ptr<const Source>& source, lts::Subject& subject, Diagnostics& diagnostics) {
    const Syntax syntax = parse(source, diagnostics);
    diagnostics.throw_if_errors();
    if (syntax.intentions.size() > max_intentions) {
        throw InputError(syntax.intentions[max_intentions].name.location,
                         "this file has more than " + counted(max_intentions, "intention"), "split it");
    }
    if (syntax.axioms.size() > max_axioms) {
        throw InputError(syntax.axioms[max_axioms].intention.location,
                         "this file has more than " + counted(max_axioms, "axiom"), "split it");
    }
    Module module{.vocabulary = std::make_shared<Vocabulary>(subject)};
    ModuleReader(module, diagnostics).read(syntax, false);
    diagnostics.throw_if_errors();
    if (std::ranges::all_of(module.intentions, &Intention::is_helper)) {
        throw InputError::in_file(source->name(), "this file has no intention that yields tests",
                                  "declare one with 'intention NAME;'");
    }
    module.any_formula = module.intentions.size();
    ModuleReader(module, diagnostics).read(parse(Source::from_text("SATEL", any_formula), diagnostics), true);
    return module;
}

}  // namespace lockstep::testing::intentions
