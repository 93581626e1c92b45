#include "notations/custom/reader/productions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/budget.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"
#include "notations/custom/reader/navigation.hpp"

namespace lockstep::custom::reader {
namespace {

/// `what` is a literal or the mark of a comment.
void check_word(Diagnostics& diagnostics, const ast::Name& word, std::string_view what) {
    if (word.text.empty()) {
        diagnostics.error(word.location, fmt::format("{} cannot be empty", what), "leave it out");
    } else if (word.text.find_first_of(" \t\v\f") != std::string::npos) {
        diagnostics.error(word.location, fmt::format("{} cannot have white space in it", what),
                          "white space stands between the words of a model; give each word its own quotes");
    }
}

class ProductionBuilder {
  public:
    ProductionBuilder(Scope& scope, const SortEntry& owner) : scope_(scope), owner_(owner) {}

    Production production(const ast::Alternative& alternative) {
        Production result{
            .location = alternative.location, .level = alternative.level, .associativity = alternative.associativity};
        std::vector<Sort> values;
        result.items = items(alternative.items, values);
        const Sort own = owner_.sort.value();
        if (alternative.constructor) {
            result.constructor = constructor(*alternative.constructor, std::move(values), own);
        } else if (values.size() != 1 || !scope_.sorts.unify(values.front(), own)) {
            scope_.diagnostics.error(
                alternative.location, "this alternative needs a constructor",
                fmt::format("put one in front, as in '{0}: ...'; without one, it must yield one {0} and nothing else",
                            owner_.name.text));
        }
        return result;
    }

  private:
    rules::Symbol constructor(const ast::Name& name, std::vector<Sort> values, Sort own) {
        note_member(name.location, "constructor", owner_.syntax);
        const auto [first, is_new] = constructors_.try_emplace(name.text);
        if (is_new) {
            first->second = scope_.declare_constructor(owner_.unit, name, std::move(values), own, true);
        } else if (const Signature& earlier = scope_.signature_of(first->second);
                   !scope_.agree(earlier, {true, values, {own}})) {
            scope_.diagnostics.error(
                name.location,
                fmt::format("{} gets {} here, but {} before", in_quotes(name.text), show(values), show(earlier.inputs)),
                "alternatives with one constructor must yield the same sorts");
        }
        return first->second;
    }

    std::string show(const std::vector<Sort>& values) {
        return values.empty() ? "nothing"
                              : scope_.sorts.show(values.size() == 1 ? values.front() : scope_.sorts.tuple(values));
    }

    std::vector<Item> items(const std::vector<ast::Item>& written, std::vector<Sort>& values) {
        std::vector<Item> row;
        row.reserve(written.size());
        for (const ast::Item& one : written) {
            row.push_back(item(one, values));
        }
        return row;
    }

    /// Adds the sort of its value, if it has one, to `values`.
    Item item(const ast::Item& written, std::vector<Sort>& values) {
        checkpoint();
        Item result{.location = written.location};
        std::vector<Sort> inner;
        switch (written.kind) {
            case ast::Item::Kind::literal:
                check_word(scope_.diagnostics, {written.text, written.location}, "a literal");
                result.text = written.text;
                break;
            case ast::Item::Kind::named:
                inner = {named(written, result)};
                break;
            case ast::Item::Kind::sequence:
                result.kind = Item::Kind::sequence;
                result.parts = items(written.parts, inner);
                break;
            case ast::Item::Kind::choice:
                inner = choice(written, result);
                break;
            default:
                inner = repeat(written, result);
        }
        result.has_value = !inner.empty();
        if (result.has_value) {
            values.push_back(inner.size() == 1 ? inner.front() : scope_.sorts.tuple(inner));
        }
        return result;
    }

    Sort named(const ast::Item& written, Item& result) {
        const auto place = scope_.sort_names.resolve(owner_.unit, {written.text, written.location},
                                                     "declare it with 'syntax', or put it in double quotes");
        if (!place) {
            return Sorts::broken;
        }
        const SortEntry& entry = scope_.sort_entries[*place];
        if (!entry.item) {
            scope_.diagnostics.error(written.location,
                                     fmt::format("the sort {} has no syntax", in_quotes(written.text)),
                                     "an item is a literal, Name, Number, String, or a sort that 'syntax' declares");
            return Sorts::broken;
        }
        result.kind = *entry.item;
        result.sort = entry.nonterminal;
        return entry.sort.value();
    }

    std::vector<Sort> choice(const ast::Item& written, Item& result) {
        result.kind = Item::Kind::choice;
        std::vector<Sort> first;
        for (const ast::Item& part : written.parts) {
            std::vector<Sort> value;
            result.parts.push_back(item(part.parts.size() == 1 ? part.parts.front() : part, value));
            if (result.parts.size() == 1) {
                first = value;
            } else if (!scope_.agree({true, first, {}}, {true, value, {}})) {
                scope_.diagnostics.error(
                    part.location,
                    fmt::format("this choice yields {}, but the first yields {}", show(value), show(first)),
                    "declare a sort with 'syntax' that has a constructor for each");
            }
        }
        return first;
    }

    std::vector<Sort> repeat(const ast::Item& written, Item& result) {
        result.kind = written.kind == ast::Item::Kind::option ? Item::Kind::option : Item::Kind::repeat;
        result.least = written.kind == ast::Item::Kind::plus ? 1 : 0;
        std::vector<Sort> values;
        result.parts = items(written.parts, values);
        if (result.parts.size() == 2 && result.parts.back().has_value) {
            scope_.diagnostics.error(result.parts.back().location, "a separator cannot yield a value",
                                     R"(make it of literals, as in {Item ","}*; a row of items needs round brackets)");
            return {Sorts::broken};
        }
        return values.empty() ? values : std::vector{scope_.sorts.list(values.front())};
    }

    Scope& scope_;
    const SortEntry& owner_;
    std::map<std::string, rules::Symbol> constructors_;
};

/// The file that gives the start: this one, or else one that it composes, or else one that it imports.
std::optional<UnitId> starting_unit(const Units& units, UnitId root) {
    std::vector<std::optional<UnitId>> chosen(root + 1);
    for (UnitId unit = 0; unit <= root; ++unit) {
        const ast::File& file = units[unit].file;
        if (file.start || !file.syntaxes.empty()) {
            chosen[unit] = unit;
        }
        for (const bool composed : {true, false}) {
            for (std::size_t place = 0; place < file.uses.size() && !chosen[unit]; ++place) {
                if (file.uses[place].is_composition == composed) {
                    chosen[unit] = chosen[units[unit].targets[place]];
                }
            }
        }
    }
    return chosen[root];
}

void choose_start(Scope& scope) {
    const std::optional<UnitId> unit = starting_unit(scope.units, scope.root);
    if (!unit) {
        return;
    }
    if (scope.classes != nullptr) {
        start_at_class(scope, *unit);
        return;
    }
    const ast::File& file = scope.units[*unit].file;
    const ast::Name& name = file.start ? *file.start : file.syntaxes.front().name;
    const auto place = scope.sort_names.resolve(*unit, name, "declare it with 'syntax'");
    if (place && scope.sort_entries[*place].item == Item::Kind::sort) {
        scope.language.grammar.start = scope.sort_entries[*place].nonterminal;
        scope.model_sort = scope.sort_entries[*place].sort.value();
    } else if (place && file.start) {
        scope.diagnostics.error(name.location, in_quotes(name.text) + " is not a nonterminal",
                                "a model starts with a sort that 'syntax' declares");
    }
}

void collect_comments(Scope& scope) {
    std::map<std::string, std::string> closers;
    for (const UnitId unit : scope.members) {
        for (const auto& [open, close] : scope.units[unit].file.comments) {
            check_word(scope.diagnostics, open, "the mark of a comment");
            if (close) {
                check_word(scope.diagnostics, *close, "the mark of a comment");
            }
            const Comment comment{open.text, close ? close->text : ""};
            if (const auto [first, is_new] = closers.try_emplace(comment.open, comment.close); is_new) {
                scope.language.grammar.comments.push_back(comment);
            } else if (first->second != comment.close) {
                scope.diagnostics.error(open.location, in_quotes(open.text) + " starts two kinds of comment",
                                        "give each kind a mark of its own");
            }
        }
    }
}

}  // namespace

void build_grammar(Scope& scope) {
    for (const SortEntry& entry : scope.sort_entries) {
        if (entry.syntax != nullptr) {
            ProductionBuilder builder(scope, entry);
            for (const ast::Alternative& alternative : entry.syntax->alternatives) {
                scope.language.grammar.sorts[entry.nonterminal].productions.push_back(builder.production(alternative));
            }
        }
    }
    choose_start(scope);
    collect_comments(scope);
}

}  // namespace lockstep::custom::reader
