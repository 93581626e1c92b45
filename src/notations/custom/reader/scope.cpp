#include "notations/custom/reader/scope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "rules/terms.hpp"

namespace lockstep::custom::reader {

Scope::Scope(const Units& all, UnitId main, Diagnostics& reports)
    : units(all),
      root(main),
      diagnostics(reports),
      sort_names("sort", all, reports),
      constructor_names("constructor", all, reports),
      callable_names("function or relation", all, reports) {
    declare_built_ins();
    for (UnitId unit = 0; unit <= root; ++unit) {
        if (!units[root].sees[unit]) {
            continue;
        }
        members.push_back(unit);
        declare_sorts(unit);
        for (std::size_t place = 0; place < units[unit].targets.size(); ++place) {
            if (const ast::Use& use = units[unit].file.uses[place]; use.is_composition) {
                compositions.insert(compositions.begin(), {unit, units[unit].targets[place], &use});
            }
        }
    }
    for (SortEntry& entry : sort_entries) {
        if (entry.type == nullptr) {
            continue;
        }
        const std::optional<ast::Sort>& alias = entry.type->alias;
        if (alias && (entry.type->variants.empty() || sort_names.find(entry.unit, alias->name))) {
            entry.alias = &*alias;
            entry.type = nullptr;
        } else {
            entry.sort = sorts.named(entry.name.text);
        }
    }
}

void Scope::declare_built_ins() {
    for (const Sort sort : {Sorts::truth, Sorts::number, Sorts::text, Sorts::label, Sorts::domain}) {
        add_sort({.name = {sorts.show(sort), {}}, .sort = sort});
    }
    add_sort({.name = {"Name", {}}, .sort = Sorts::text, .item = Item::Kind::name});
    add_sort({.name = {"Number", {}}, .sort = Sorts::number, .item = Item::Kind::number});
    add_sort({.name = {"String", {}}, .sort = Sorts::text, .item = Item::Kind::string});

    // In the order of `known`.
    for (const char* name : {"Input", "Output", "Action"}) {
        declare_constructor(no_unit, {name, {}}, {Sorts::text}, Sorts::label, false);
    }
    declare_constructor(no_unit, {"Tau", {}}, {}, Sorts::label, false);
    declare_constructor(no_unit, {"Booleans", {}}, {}, Sorts::domain, false);
    declare_constructor(no_unit, {"Integers", {}}, {Sorts::number, Sorts::number}, Sorts::domain, false);
    declare_constructor(no_unit, {"Words", {}}, {sorts.list(Sorts::text)}, Sorts::domain, false);
}

void Scope::declare_sorts(UnitId unit) {
    const ast::File& file = units[unit].file;
    for (const auto& [name, is_syntax] : file.sort_parameters) {
        add_sort({.name = name, .sort = unit == root ? sorts.named(name.text) : Sorts::broken, .unit = unit}, true);
        if (is_syntax && unit == root) {
            make_nonterminal(sort_entries.back());
        }
    }
    for (const ast::Syntax& syntax : file.syntaxes) {
        add_sort({.name = syntax.name, .sort = sorts.named(syntax.name.text), .unit = unit, .syntax = &syntax});
        make_nonterminal(sort_entries.back());
    }
    for (const ast::Type& type : file.types) {
        add_sort({.name = type.name, .unit = unit, .type = &type});
    }
}

void Scope::add_sort(SortEntry entry, bool is_formal) {
    sort_names.declare(entry.unit, entry.name, sort_entries.size(), is_formal);
    sort_entries.push_back(std::move(entry));
}

void Scope::make_nonterminal(SortEntry& entry) {
    entry.item = Item::Kind::sort;
    entry.nonterminal = language.grammar.sorts.size();
    language.grammar.sorts.push_back({entry.name.text, entry.name.location, {}});
}

Sort Scope::sort_of(SortEntry& entry) {
    if (entry.sort) {
        return *entry.sort;
    }
    if (entry.is_being_resolved) {
        diagnostics.error(entry.name.location, fmt::format("the alias {} contains itself", in_quotes(entry.name.text)),
                          "a recursive sort needs a constructor, as in 'type Tree = Node([Tree])'");
        return Sorts::broken;
    }
    entry.is_being_resolved = true;
    const Sort sort = resolve(entry.unit, *entry.alias);
    entry.sort = sort;
    return sort;
}

Sort Scope::resolve(UnitId unit, const ast::Sort& sort) {
    using Kind = ast::Sort::Kind;
    if (depth_ == ast::max_height) {
        diagnostics.error(sort.location,
                          fmt::format("aliases are nested more than {} levels deep here", ast::max_height),
                          "that is the limit");
        return Sorts::broken;
    }
    ++depth_;
    Sort result = Sorts::broken;
    if (sort.kind != Kind::named) {
        result = sorts.compound(sort.kind == Kind::list  ? Sorts::Kind::list
                                : sort.kind == Kind::map ? Sorts::Kind::map
                                                         : Sorts::Kind::tuple,
                                resolve(unit, sort.parts));
    } else if (const auto place =
                   sort_names.resolve(unit, {sort.name, sort.location}, "declare it with 'type' or 'syntax'")) {
        SortEntry& entry = sort_entries[*place];
        result = sort_of(entry);
        if (entry.unit == no_unit && entry.item) {
            diagnostics.error(sort.location, in_quotes(sort.name) + " is an item of the grammar, and not a sort",
                              "what it yields has the sort " + sorts.show(result));
        }
    }
    --depth_;
    return result;
}

std::vector<Sort> Scope::resolve(UnitId unit, const std::vector<ast::Sort>& row) {
    std::vector<Sort> result;
    result.reserve(row.size());
    for (const ast::Sort& sort : row) {
        result.push_back(resolve(unit, sort));
    }
    return result;
}

void Scope::declare_types() {
    for (SortEntry& entry : sort_entries) {
        const Sort sort = sort_of(entry);
        if (entry.type != nullptr) {
            for (const auto& [name, parts] : entry.type->variants) {
                declare_constructor(entry.unit, name, resolve(entry.unit, parts), sort,
                                    units[entry.unit].classes.has_value());
            }
        }
    }
}

rules::Symbol Scope::declare_constructor(UnitId unit, const ast::Name& name, std::vector<Sort> parts, Sort result,
                                         bool is_syntax) {
    constexpr std::size_t most = 16'000;
    static_assert(known::words + most < rules::Terms::max_symbols && ast::max_parts <= rules::Terms::max_arity);
    const auto symbol = static_cast<rules::Symbol>(rules::first_constructor + constructors_.size());
    if (symbol > known::words + most) {
        throw InputError(name.location, fmt::format("the language has more than {} constructors", format_count(most)),
                         "that is the limit");
    }
    constructor_names.declare(unit, name, symbol);
    language.program.constructors.push_back({name.text, parts.size(), is_syntax});
    constructors_.push_back({true, std::move(parts), {result}});
    families_[result].push_back(symbol);
    return symbol;
}

void Scope::declare_callables() {
    std::vector<rules::Definition>& definitions = language.program.definitions;
    for (const UnitId unit : members) {
        for (const ast::Callable& declared : units[unit].file.callables) {
            callable_names.declare(unit, declared.name, callables.size(), declared.is_parameter);
            callables.push_back(
                {unit,
                 &declared,
                 {declared.is_function, resolve(unit, declared.inputs), resolve(unit, declared.outputs)},
                 static_cast<rules::DefinitionId>(definitions.size())});
            if (!declared.is_parameter || unit == root) {
                definitions.push_back({declared.name.text,
                                       declared.name.location,
                                       declared.is_function,
                                       declared.inputs.size(),
                                       declared.outputs.size(),
                                       {}});
            }
        }
    }
}

bool Scope::agree(const Signature& a, const Signature& b) {
    const auto same = [&](Sort one, Sort other) { return sorts.unify(one, other); };
    return a.is_function == b.is_function && std::ranges::equal(a.inputs, b.inputs, same) &&
           std::ranges::equal(a.outputs, b.outputs, same);
}

std::string Scope::show(const std::string& name, const Signature& signature) {
    const auto row = [&](const std::vector<Sort>& parts) {
        return parts.empty() ? "()" : sorts.show(sorts.tuple(parts));
    };
    const auto& [is_function, inputs, outputs] = signature;
    if (is_function) {
        return fmt::format("function {}{}: {}", name, row(inputs), sorts.show(outputs.front()));
    }
    const bool is_bare = outputs.size() == 1 && sorts.kind(outputs.front()) != Sorts::Kind::tuple;
    return fmt::format("relation {}{}{}", name, row(inputs),
                       outputs.empty() ? "" : " -> " + (is_bare ? sorts.show(outputs.front()) : row(outputs)));
}

}  // namespace lockstep::custom::reader
