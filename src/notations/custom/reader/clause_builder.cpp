#include "notations/custom/reader/clause_builder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/symbols.hpp"
#include "base/text.hpp"

namespace lockstep::custom::reader {

void ClauseBuilder::error(const Location& location, std::string message, std::string hint) {
    scope_.diagnostics.error(location, std::move(message), std::move(hint));
}

void ClauseBuilder::require(const ast::Term& term, Sort found, Sort expected) {
    if (sorts_.unify(found, expected) || scope_.diagnostics.full()) {
        return;
    }
    std::string hint;
    if (term.kind == ast::Term::Kind::model) {
        hint = "'model' has the sort that the grammar starts with; 'start' chooses it";
    } else if (sorts_.show(expected) == "Text") {
        hint = R"(to make a text of a value, write "{...}")";
    } else if (sorts_.show(expected) == "Label") {
        hint = R"(a label is Input("..."), Output("..."), Action("...") or Tau)";
    } else if (const auto known = bound_.find(term.name.text);
               term.kind == ast::Term::Kind::variable && known != bound_.end()) {
        const Position position = variables_[known->second].name.location.position();
        hint = fmt::format("{} is bound on line {}, in column {}", in_quotes(term.name.text), position.line,
                           position.column);
    }
    error(term.location,
          fmt::format("expected the sort {}, but this has {}", sorts_.show(expected), sorts_.show(found)), hint);
}

std::vector<Sort> ClauseBuilder::require_compound(const ast::Term& term, Sorts::Kind kind, std::size_t parts,
                                                  Sort expected) {
    std::vector<Sort> row = sorts_.parts(expected);
    if (sorts_.kind(expected) == kind && row.size() == parts) {
        return row;
    }
    row.assign(parts, Sorts::broken);
    if (sorts_.kind(expected) != Sorts::Kind::broken) {
        std::ranges::generate(row, [&] { return sorts_.unknown(); });
        require(term, sorts_.compound(kind, row), expected);
    }
    return row;
}

std::vector<Sort> ClauseBuilder::operand_sorts(const ast::Term& term, const std::vector<Sort>& declared) {
    if (declared.size() == term.operands.size()) {
        return declared;
    }
    error(term.location,
          fmt::format("{} takes {}, but has {} here", in_quotes(term.name.text), counted(declared.size(), "argument"),
                      term.operands.size()),
          declared.empty() ? "" : fmt::format("it takes {}", sorts_.show(sorts_.tuple(declared))));
    std::vector<Sort> unchecked(term.operands.size(), Sorts::broken);
    return unchecked;
}

rules::Symbol ClauseBuilder::constructor(const ast::Term& term, Sort expected, std::vector<Sort>& parts) {
    const auto found = scope_.constructor_names.resolve(
        unit_, term.name,
        scope_.sort_names.find(unit_, term.name.text)
            ? "that is a sort; a term is made with one of its constructors"
            : "declare it with 'type' or 'syntax'; a variable starts with a small letter");
    if (!found) {
        sorts_.unify(expected, Sorts::broken);
        parts.assign(term.operands.size(), Sorts::broken);
        return rules::symbol::nil;
    }
    const auto symbol = static_cast<rules::Symbol>(*found);
    require(term, scope_.signature_of(symbol).outputs.front(), expected);
    parts = operand_sorts(term, scope_.signature_of(symbol).inputs);
    return symbol;
}

std::vector<const ast::Term*> ClauseBuilder::outputs_of(const ast::Premise& goal, const Callable& relation) {
    const std::size_t count = relation.signature.outputs.size();
    const bool has_arrow = goal.kind == ast::Premise::Kind::goal;
    std::vector<const ast::Term*> outputs;
    if (has_arrow && (count == 1 || goal.right.kind == ast::Term::Kind::wildcard)) {
        outputs.assign(count, &goal.right);
    } else if (has_arrow && goal.right.kind == ast::Term::Kind::tuple) {
        for (const ast::Term& part : goal.right.operands) {
            outputs.push_back(&part);
        }
    }
    if (outputs.size() == count && has_arrow == (count != 0)) {
        return outputs;
    }
    const std::string& name = relation.declaration->name.text;
    error(has_arrow ? goal.right.location : goal.location,
          fmt::format("{} has {}", in_quotes(name), count == 0 ? "no outputs" : counted(count, "output")),
          fmt::format("it is declared as '{}'", scope_.show(name, relation.signature)));
    return {};
}

rules::Slot ClauseBuilder::hidden_slot(std::string name) {
    variables_.push_back({.name = {std::move(name), {}}, .is_used = true});
    return static_cast<rules::Slot>(variables_.size() - 1);
}

rules::Slot ClauseBuilder::bind(const ast::Name& name, Sort sort) {
    const auto slot = static_cast<rules::Slot>(variables_.size());
    variables_.push_back({name, sort});
    bound_[name.text] = slot;
    return slot;
}

rules::Slot ClauseBuilder::use(const ast::Term& term, Sort sort) {
    const std::string& name = term.name.text;
    if (!bound_.contains(name) && !scope_.diagnostics.full()) {
        std::vector<std::string> names;
        names.reserve(bound_.size());
        for (const auto& entry : bound_) {
            names.push_back(entry.first);
        }
        std::string hint =
            suggestion(name, names, "a pattern must bind it first: in the inputs, or in an earlier premise");
        if (scope_.callable_names.find(unit_, name)) {
            hint = fmt::format("to call the function or relation, write '{}(...)'", name);
        } else if (std::ranges::any_of(variables_, [&](const Variable& other) { return other.name.text == name; })) {
            hint = "what a comprehension, 'exists' or 'not' binds is known only inside it";
        }
        error(term.location, fmt::format("the variable {} has no value here", in_quotes(name)), hint);
    }
    const rules::Slot slot = bound_.contains(name) ? bound_[name] : bind(term.name, Sorts::broken);
    variables_[slot].is_used = true;
    note_use(term.name.location, variables_[slot].name.location);
    require(term, variables_[slot].sort, sort);
    return slot;
}

void ClauseBuilder::end_scope(std::size_t first_slot) {
    for (std::size_t slot = first_slot; slot < variables_.size(); ++slot) {
        bound_.erase(variables_[slot].name.text);
    }
}

std::vector<std::string> ClauseBuilder::finish() {
    std::vector<std::string> names;
    names.reserve(variables_.size());
    for (const auto& [name, sort, is_used] : variables_) {
        if (!is_used && !name.text.starts_with('_') && !scope_.diagnostics.has_errors()) {
            scope_.diagnostics.warning(name.location,
                                       fmt::format("the variable {} is never used", in_quotes(name.text)),
                                       "if that is meant, write '_', or start its name with '_'");
        }
        note_declaration(name.location, SymbolKind::parameter, [this, own = sort] { return sorts_.show(own); });
        names.push_back(name.text);
    }
    return names;
}

}  // namespace lockstep::custom::reader
