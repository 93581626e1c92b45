#include <fmt/core.h>

#include <set>

#include "base/symbols.hpp"
#include "base/text.hpp"
#include "data/checker.hpp"

namespace lockstep::data {

TypePtr Checker::index_type_of(const Expr& syntax) {
    TypePtr type = type_of(syntax);
    if (type && (!type->is_scalar() || type->size() > Scope::max_cells)) {
        diagnostics_.error(
            syntax.location, "this type cannot be counted through",
            fmt::format("use a range or an enumeration of up to {} values", format_count(Scope::max_cells)));
        return nullptr;
    }
    return type;
}

TypePtr Checker::type_of(const Expr& syntax) {
    const auto refuse = [&](const std::string& message, const std::string& hint) {
        diagnostics_.error(syntax.location, message, hint);
        return TypePtr();
    };
    const auto too_large = [&] {
        return refuse("this type is too large",
                      fmt::format("a value may have {} numbers and names in it", format_count(Scope::max_cells)));
    };
    const auto bound = [&](Expr expr) {
        check_number(expr, "a bound");
        require_constant(expr, "a bound");
        return expr.type ? std::optional(expr.value) : std::nullopt;
    };
    const std::vector<Expr>& parts = syntax.operands;
    const std::string form = syntax.op == Op::form ? syntax.name : "";
    if (form == "..") {
        const std::optional<Value> low = bound(parts[0]);
        const std::optional<Value> high = bound(parts[1]);
        if (low && high && low > high) {
            return refuse(fmt::format("the range {}..{} is empty", *low, *high), "the lower bound comes first");
        }
        return low && high ? integer_type(*low, *high) : nullptr;
    }
    if (form == "array") {
        const TypePtr index = index_type_of(parts[0]);
        const TypePtr element = type_of(parts[1]);
        if (!index || !element) {
            return nullptr;
        }
        return index->size() * element->width() > Scope::max_cells ? too_large() : array_type(index, element);
    }
    if (form == "list") {
        const std::optional<Value> capacity = bound(parts[0]);
        const TypePtr element = type_of(parts[1]);
        if (!capacity || !element) {
            return nullptr;
        }
        if (*capacity < 1) {
            return refuse("a list needs room for one element or more", "as in 'list[4] of bool'");
        }
        return static_cast<std::size_t>(*capacity) > Scope::max_cells / element->width()
                   ? too_large()
                   : list_type(*capacity, element);
    }
    if (form == "record") {
        std::vector<Type::Field> fields;
        std::set<std::string_view> names;
        std::size_t width = 0;
        for (std::size_t i = 0; i < parts.size(); i += 2) {
            if (!names.insert(parts[i].name).second) {
                return refuse("two fields are named " + in_quotes(parts[i].name), "rename one");
            }
            if (!fields.emplace_back(Type::Field{parts[i].name, type_of(parts[i + 1])}).type) {
                return nullptr;
            }
            width += fields.back().type->width();
        }
        TypePtr type = width > Scope::max_cells ? too_large() : record_type(std::move(fields));
        for (std::size_t i = 0; type && i < parts.size(); i += 2) {
            note_declaration(parts[i].location, SymbolKind::field);
            note_member(parts[i].location, type->name);  // records that are built alike are one type
        }
        return type;
    }
    const Meaning* meaning = syntax.op == Op::name && parts.empty() ? scope_->find(syntax.name) : nullptr;
    if (meaning != nullptr && meaning->kind == Meaning::Kind::type) {
        note_use(syntax.location, meaning->location);
        return meaning->type;
    }
    const std::string hint = "a type is 'bool', a range such as '0..9', a record, an array, a list, or a declared name";
    return syntax.op == Op::invalid
               ? nullptr
               : refuse(in_quotes(syntax.location.text()) + " is not a type",
                        meaning == nullptr && syntax.op == Op::name ? suggestion(syntax.name, scope_->names(), hint)
                                                                    : hint);
}

}  // namespace lockstep::data
