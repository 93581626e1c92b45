#include "notations/custom/reader/composition.hpp"

#include <fmt/core.h>

#include <set>

#include "base/symbols.hpp"
#include "base/text.hpp"

namespace lockstep::custom::reader {
namespace {

/// Keeps track of which formals of one mapping have been bound.
class Mapping {
  public:
    /// `keyword` starts the mapping.
    Mapping(Diagnostics& diagnostics, const ast::Name& target, std::string keyword, std::vector<std::string> formals)
        : diagnostics_(diagnostics),
          target_(target),
          keyword_(std::move(keyword)),
          formals_(std::move(formals)),
          all_(formals_.begin(), formals_.end()),
          open_(all_) {}

    /// False, with a report, unless it is a formal that is still open.
    bool take(const ast::Name& formal) {
        if (open_.erase(formal.text) != 0) {
            return true;
        }
        if (all_.contains(formal.text)) {
            diagnostics_.error(formal.location, fmt::format("the parameter {} is bound twice", in_quotes(formal.text)),
                               "remove one of the bindings");
        } else if (!diagnostics_.full()) {
            diagnostics_.error(
                formal.location, fmt::format("{} has no parameter {}", in_quotes(target_.text), in_quotes(formal.text)),
                suggestion(formal.text, formals_,
                           formals_.empty() ? fmt::format("it has none for '{}'", keyword_)
                                            : fmt::format("those for '{}' are {}", keyword_, listed(formals_, "and"))));
        }
        return false;
    }

    bool is_open(const std::string& formal) const { return open_.contains(formal); }

    void report_open(const std::string& formal, const std::string& needed) {
        diagnostics_.error(target_.location, fmt::format("the parameter {} is not bound", in_quotes(formal)),
                           fmt::format("add '{} = ...' after '{}', with {}", formal, keyword_, needed));
    }

  private:
    Diagnostics& diagnostics_;
    const ast::Name& target_;
    std::string keyword_;
    std::vector<std::string> formals_;
    std::set<std::string> all_;
    std::set<std::string> open_;
};

void bind_nonterminal(Scope& scope, SortEntry& formal, const ast::Sort& effective) {
    const bool is_named = effective.kind == ast::Sort::Kind::named;
    const auto place = is_named ? scope.sort_names.resolve(formal.unit, {effective.name, effective.location},
                                                           "declare it with 'syntax'")
                                : std::nullopt;
    if (place && scope.sort_entries[*place].item == Item::Kind::sort) {
        formal.item = Item::Kind::sort;
        formal.nonterminal = scope.sort_entries[*place].nonterminal;
    } else if (place || !is_named) {
        scope.diagnostics.error(
            effective.location, in_quotes(effective.location.text()) + " is not a nonterminal",
            in_quotes(formal.name.text) + " is a part of the grammar, so bind it to a sort that 'syntax' declares");
    }
}

void bind_sorts(Scope& scope, const Composition& composition) {
    const std::vector<ast::SortParameter>& parameters = scope.units[composition.target].file.sort_parameters;
    std::vector<std::string> formals;
    std::set<std::string> nonterminals;
    for (const auto& [name, is_syntax] : parameters) {
        formals.push_back(name.text);
        if (is_syntax) {
            nonterminals.insert(name.text);
        }
    }
    Mapping mapping(scope.diagnostics, composition.use->target, "syntax", std::move(formals));
    for (const auto& [formal, effective] : composition.use->sorts) {
        if (mapping.take(formal)) {
            SortEntry& entry = scope.sort_entries[scope.sort_names.find(composition.target, formal.text).value()];
            note_use(formal.location, entry.name.location);
            entry = {.name = formal, .alias = &effective, .unit = composition.unit};
            if (nonterminals.contains(formal.text)) {
                bind_nonterminal(scope, entry, effective);
            }
        }
    }
    for (const auto& [name, is_syntax] : parameters) {
        if (mapping.is_open(name.text)) {
            mapping.report_open(name.text, is_syntax ? "a sort that 'syntax' declares" : "any sort");
        }
    }
}

void bind_rule(Scope& scope, const Composition& composition, const ast::RuleBinding& binding) {
    Callable& formal = scope.callables[scope.callable_names.find(composition.target, binding.formal.text).value()];
    note_use(binding.formal.location, formal.declaration->name.location);
    const std::string needed = scope.show(binding.effective.text, formal.signature);
    const auto place =
        scope.callable_names.resolve(composition.unit, binding.effective, fmt::format("declare '{}'", needed));
    if (!place) {
        return;
    }
    const Callable& effective = scope.callables[*place];
    formal.definition = effective.definition;
    if (!scope.agree(formal.signature, effective.signature)) {
        scope.diagnostics.error(
            binding.effective.location,
            fmt::format("'{}' does not fit the parameter {}", scope.show(binding.effective.text, effective.signature),
                        in_quotes(binding.formal.text)),
            fmt::format("with the sorts that 'syntax' binds, it must be '{}'", needed));
    }
}

void bind_rules(Scope& scope, const Composition& composition) {
    std::vector<std::string> formals;
    for (const ast::Callable& callable : scope.units[composition.target].file.callables) {
        if (callable.is_parameter) {
            formals.push_back(callable.name.text);
        }
    }
    Mapping mapping(scope.diagnostics, composition.use->target, "rules", formals);
    for (const ast::RuleBinding& binding : composition.use->rules) {
        if (mapping.take(binding.formal)) {
            bind_rule(scope, composition, binding);
        }
    }
    for (const std::string& name : formals) {
        if (mapping.is_open(name)) {
            const Callable& formal = scope.callables[scope.callable_names.find(composition.target, name).value()];
            mapping.report_open(name, fmt::format("one like '{}'", scope.show(name, formal.signature)));
        }
    }
}

}  // namespace

void bind_sorts(Scope& scope) {
    for (const Composition& composition : scope.compositions) {
        bind_sorts(scope, composition);
    }
}

void bind_rules(Scope& scope) {
    for (const Composition& composition : scope.compositions) {
        bind_rules(scope, composition);
    }
}

}  // namespace lockstep::custom::reader
