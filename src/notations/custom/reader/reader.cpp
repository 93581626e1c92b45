#include <fmt/core.h>

#include <filesystem>
#include <utility>

#include "base/text.hpp"
#include "notations/custom/language.hpp"
#include "notations/custom/reader/behaviour.hpp"
#include "notations/custom/reader/composition.hpp"
#include "notations/custom/reader/coverage.hpp"
#include "notations/custom/reader/definitions.hpp"
#include "notations/custom/reader/grammar_checks.hpp"
#include "notations/custom/reader/navigation.hpp"
#include "notations/custom/reader/productions.hpp"
#include "notations/custom/reader/satel.hpp"

namespace lockstep::custom {
namespace reader {
namespace {

/// Checks and lowers all declarations, but for the behaviour.
void elaborate(Scope& scope) {
    bind_sorts(scope);
    scope.diagnostics.throw_if_errors();  // each use of a sort that is in doubt would be reported too
    scope.declare_types();
    adopt_metamodel(scope);
    build_grammar(scope);
    check_grammar(scope.language.grammar, scope.diagnostics);
    scope.declare_callables();
    bind_rules(scope);
    build_definitions(scope);
}

void name_language(Scope& scope) {
    const Unit& main = scope.units[scope.root];
    const ast::Name name = main.file.name.value_or(
        ast::Name{std::filesystem::path(main.source->name()).stem().string(), {main.source, 0, 0}});
    scope.language.name = name.text;
    scope.language.location = name.location;
    for (const auto& [ending, location] : main.file.extensions) {
        if (ending.size() < 2 || !ending.starts_with('.') || ending.find_first_of("./\\ \t", 1) != std::string::npos) {
            scope.diagnostics.error(location, in_quotes(ending) + " is not the ending of a file's name",
                                    R"(write a dot and a word, as in ".model")");
        }
        scope.language.extensions.push_back(ending);
    }
}

bool has_syntax(const Language& language) { return language.abstract_syntax || !language.grammar.sorts.empty(); }

void require_closed_grammar(Scope& scope) {
    const std::vector<ast::Name> parameters = scope.units[scope.root].parameters();
    if (!parameters.empty()) {
        scope.diagnostics.error(
            parameters.front().location,
            fmt::format("the parameter {} is open, so the language has no models", in_quotes(parameters.front().text)),
            "use a language that binds the parameters of this file with 'compose'");
    } else if (!has_syntax(scope.language)) {
        scope.diagnostics.error(scope.language.location, "the language has no grammar",
                                R"(add one, as in 'syntax Model = Model: "count" Number')");
    }
}

/// An imported file may offer more than the language takes. In another file this is likely a wrong start.
void report_unreachable(Scope& scope) {
    const Grammar& grammar = scope.language.grammar;
    const std::vector<bool> reached = reachable_sorts(grammar);
    for (const SortEntry& entry : scope.sort_entries) {
        if (entry.syntax != nullptr && !reached[entry.nonterminal] &&
            (entry.unit == scope.root || !scope.units[entry.unit].parameters().empty())) {
            scope.diagnostics.warning(entry.name.location,
                                      "no model can contain the sort " + in_quotes(entry.name.text),
                                      fmt::format("a model is one {}; 'start' names another sort for that",
                                                  grammar.sorts[grammar.start].name));
        }
    }
}

/// Null if it is only a library, which is an error if `needs_models`.
std::shared_ptr<const Language> read(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics,
                                     bool needs_models) {
    const Units units = load_units(source, diagnostics);
    const UnitId root = units.size() - 1;

    // With its parameters opaque, so that a file cannot rely on what one composition binds them to.
    for (UnitId unit = 0; unit < root; ++unit) {
        if (!units[unit].parameters().empty()) {
            Scope alone(units, unit, diagnostics);
            elaborate(alone);
            diagnostics.throw_if_errors();
        }
    }
    Scope scope(units, root, diagnostics);
    elaborate(scope);
    name_language(scope);
    const bool is_closed = units[root].parameters().empty();
    if (needs_models) {
        require_closed_grammar(scope);
    }
    const std::optional<Behaviour> behaviour = find_behaviour(scope, needs_models && is_closed);
    diagnostics.throw_if_errors();
    check_coverage(scope);
    if (!behaviour || !is_closed || !has_syntax(scope.language)) {
        return nullptr;
    }
    if (!scope.language.abstract_syntax) {
        report_unreachable(scope);
    }
    scope.language.behaviour = *behaviour;
    scope.language.satel = satel_binding(scope);
    return std::make_shared<const Language>(std::move(scope.language));
}

}  // namespace
}  // namespace reader

std::shared_ptr<const Language> read_language(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    return reader::read(source, diagnostics, true);
}

std::shared_ptr<const Language> read_language_or_library(const std::shared_ptr<const Source>& source,
                                                         Diagnostics& diagnostics) {
    return reader::read(source, diagnostics, false);
}

}  // namespace lockstep::custom
