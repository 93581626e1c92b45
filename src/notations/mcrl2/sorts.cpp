#include "notations/mcrl2/sorts.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/symbols.hpp"
#include "base/text.hpp"

namespace lockstep::mcrl2 {
namespace {

using Kind = Sort::Kind;

constexpr std::size_t max_sort_depth = 1000;
constexpr std::size_t max_name_length = 200;

/// Whether both are lists, or functions of the same arguments.
bool differ_only_in_last_part(const Sort* a, const Sort* b) {
    return a->kind == b->kind && !a->parts.empty() &&
           std::equal(a->parts.begin(), a->parts.end() - 1, b->parts.begin(), b->parts.end() - 1);
}

/// Sets the size from those of the parts, and returns whether that is news.
bool measure_from_parts(Sort& sort) {
    Value size = sort.kind == Kind::boolean ? 2 : infinity;
    const auto product = [&](std::span<const Sort* const> factors) {
        sort.has_function |= std::ranges::any_of(factors, &Sort::has_function);
        return size_of_product(factors);
    };
    if (sort.kind == Kind::structure) {
        size = 0;
        for (const Sort::Constructor& constructor : sort.constructors) {
            size += std::min(infinity - size, product(constructor.fields));
        }
    } else if (sort.kind == Kind::function) {
        sort.has_function = false;
        const Value entries = product(sort.arguments());
        sort.is_table = entries <= max_table && !sort.has_function;
        sort.has_function = true;
        size = sort.is_table ? product(std::vector(entries, sort.parts.back())) : infinity;
    }
    return std::exchange(sort.size, size) != size;
}

}  // namespace

Value size_of_product(std::span<const Sort* const> sorts) {
    Value size = 1;
    for (const Sort* sort : sorts) {
        size = size >= infinity / sort->size ? infinity : size * sort->size;
    }
    return size;
}

bool fits(const Sort* sort, const Sort* wanted) {
    return sort == wanted || sort->kind == Kind::unknown ||
           (sort->is_number() && wanted->is_number() && sort->kind < wanted->kind) ||
           (differ_only_in_last_part(sort, wanted) && fits(sort->parts.back(), wanted->parts.back()));
}

std::string spell_product(const std::vector<const Sort*>& sorts) {
    std::string text;
    for (const Sort* sort : sorts) {
        text += (text.empty() ? "" : " # ") + (sort->kind == Kind::function ? "(" + sort->name + ")" : sort->name);
    }
    return text;
}

Sorts::Sorts() {
    for (const char* name : {"?", "Bool", "Pos", "Nat", "Int"}) {
        named_[name] = add({static_cast<Kind>(all_.size()), name});
    }
}

Sort* Sorts::add(Sort sort) {
    sort.id = all_.size();
    return &all_.emplace_back(std::move(sort));
}

const Sort* Sorts::compound(Kind kind, std::vector<const Sort*> parts, const std::string& name) {
    const Sort*& known = compounds_[parts];
    if (known == nullptr) {
        known = add({kind, std::string(first_characters(name, max_name_length)), std::move(parts)});
    }
    return known;
}

const Sort* Sorts::list(const Sort* element) { return compound(Kind::list, {element}, "List(" + element->name + ")"); }

const Sort* Sorts::function(std::vector<const Sort*> parts) {
    const std::string name = spell_product({parts.begin(), parts.end() - 1}) + " -> " + parts.back()->name;
    return compound(Kind::function, std::move(parts), name);
}

Sort* Sorts::declare(const Node& declaration) {
    const std::string& name = declaration.name;
    if (named_.contains(name) || aliases_.contains(name)) {
        throw InputError(declaration.location, "the sort " + in_quotes(name) + " is declared twice", "rename one");
    }
    if (declaration.parts[0].op != Op::struct_sort) {
        aliases_[name] = &declaration.parts.front();
        return nullptr;
    }
    Sort* sort = add({Kind::structure, name});
    named_[name] = sort;
    return sort;
}

const Sort* Sorts::resolve(const Node& text, std::size_t depth) {
    if (depth > max_sort_depth) {
        throw InputError(text.location, "this sort is defined by itself, or nested more than 1000 levels deep",
                         "only a 'struct' may be recursive");
    }
    if (text.op != Op::name) {
        std::vector<const Sort*> parts;
        parts.reserve(text.parts.size());
        for (const Node& part : text.parts) {
            parts.push_back(resolve(part, depth + 1));
        }
        return text.op == Op::list_sort ? list(parts[0]) : function(std::move(parts));
    }
    note_member_use(text.location, sort_group);
    if (const auto found = named_.find(text.name); found != named_.end()) {
        return found->second;
    }
    if (const auto found = aliases_.find(text.name); found != aliases_.end()) {
        const Sort* sort = resolve(*found->second, depth + 1);
        return named_[text.name] = sort;
    }
    std::vector<std::string> names;
    std::ranges::copy(named_ | std::views::keys, std::back_inserter(names));
    std::ranges::copy(aliases_ | std::views::keys, std::back_inserter(names));
    throw InputError(text.location, "there is no sort " + in_quotes(text.name),
                     suggestion(text.name, names, "declare it after 'sort'"));
}

/// All sorts start as infinite, and so the recursive ones stay.
void Sorts::measure() {
    for (bool changed = true; std::exchange(changed, false);) {
        for (Sort& sort : all_) {
            checkpoint();
            changed |= measure_from_parts(sort);
        }
    }
}

}  // namespace lockstep::mcrl2
