#include "data/type.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <utility>

#include "base/budget.hpp"

namespace lockstep::data {
namespace {

using Kind = Type::Kind;

TypePtr with_fields(Type type, std::vector<Type::Field> fields) {
    for (Type::Field& field : fields) {
        field.offset = type.cells.size();
        std::ranges::copy(cell_types(field.type), std::back_inserter(type.cells));
    }
    type.fields = std::move(fields);
    return std::make_shared<const Type>(std::move(type));
}

TypePtr with_elements(Type type) {
    for (std::size_t place = 0; place < type.places(); ++place) {
        std::ranges::copy(cell_types(type.element), std::back_inserter(type.cells));
    }
    return std::make_shared<const Type>(std::move(type));
}

/// Adds `start` with these parts set in every way. False if that makes more than `most`.
bool add_variations(std::vector<Cells>& all, Cells start, std::span<const Type::Field> parts, std::size_t most) {
    std::vector<Cells> some{std::move(start)};
    for (const Type::Field& part : parts) {
        const std::vector<Cells> values = all_values(part.type, most);
        if (values.empty() || all.size() + some.size() * values.size() > most) {
            return false;
        }
        for (const Cells& earlier : std::exchange(some, {})) {
            checkpoint();
            for (const Cells& value : values) {
                std::ranges::copy(value, some.emplace_back(earlier).begin() + part.offset);
            }
        }
    }
    std::ranges::move(some, std::back_inserter(all));
    return all.size() <= most;
}

/// The fields or elements that a value has, given its first cell.
std::vector<Type::Field> parts_of(const Type& type, Value first) {
    std::vector<Type::Field> parts;
    if (type.kind == Kind::record) {
        return type.fields;
    }
    if (type.kind == Kind::variant) {
        std::ranges::transform(type.constructors[first], std::back_inserter(parts),
                               [&](std::size_t field) { return type.fields[field]; });
        return parts;
    }
    parts.resize(type.kind == Kind::list ? first : type.places());
    for (std::size_t place = 0; place < parts.size(); ++place) {
        parts[place] = {{}, type.element, type.offset_of(place)};
    }
    return parts;
}

}  // namespace

std::string Type::spell(std::span<const Value> value) const {
    if (is_scalar()) {
        return spell(value.front());
    }
    std::vector<std::string> parts;
    for (const Field& part : parts_of(*this, value.front())) {
        parts.push_back(fmt::format("{}{}{}", kind == Kind::record ? part.name : "", kind == Kind::record ? ": " : "",
                                    part.type->spell(value.subspan(part.offset))));
    }
    const std::string joined = fmt::format("{}", fmt::join(parts, ", "));
    if (kind == Kind::variant) {
        return index->spell(value.front()) + (parts.empty() ? "" : "(" + joined + ")");
    }
    return kind == Kind::record ? "{" + joined + "}" : "[" + joined + "]";
}

const TypePtr& boolean_type() {
    static const TypePtr type = enumeration("Boolean", {"false", "true"});
    return type;
}

TypePtr enumeration(std::string name, std::vector<std::string> names) {
    const auto high = static_cast<Value>(names.size()) - 1;
    return std::make_shared<const Type>(Type{std::move(name), 0, high, std::move(names)});
}

TypePtr integer_type(Value low, Value high) {
    static std::mutex mutex;
    static std::map<std::pair<Value, Value>, TypePtr> known;
    const std::lock_guard lock(mutex);
    TypePtr& type = known[{low, high}];
    if (!type) {
        type = std::make_shared<const Type>(Type{fmt::format("{}..{}", low, high), low, high});
    }
    return type;
}

TypePtr record_type(std::vector<Type::Field> fields) {
    std::string name;
    for (const Type::Field& field : fields) {
        name += fmt::format("{}{}: {}", name.empty() ? "" : ", ", field.name, field.type->name);
    }
    return with_fields({.name = "record {" + name + "}", .kind = Kind::record}, std::move(fields));
}

TypePtr array_type(TypePtr index, TypePtr element) {
    return with_elements({.name = fmt::format("array[{}] of {}", index->name, element->name),
                          .kind = Kind::array,
                          .index = std::move(index),
                          .element = std::move(element)});
}

TypePtr list_type(std::size_t capacity, TypePtr element) {
    const TypePtr length = integer_type(0, static_cast<Value>(capacity));
    return with_elements({.name = fmt::format("list[{}] of {}", capacity, element->name),
                          .kind = Kind::list,
                          .index = length,
                          .element = std::move(element),
                          .cells = {length}});
}

TypePtr variant_type(TypePtr tags, std::vector<Type::Field> fields,
                     std::vector<std::vector<std::size_t>> constructors) {
    return with_fields({.name = tags->name,
                        .kind = Kind::variant,
                        .index = tags,
                        .constructors = std::move(constructors),
                        .cells = {std::move(tags)}},
                       std::move(fields));
}

bool is_same(const TypePtr& a, const TypePtr& b) {
    if (a == b || !a || !b || a->kind != b->kind || a->is_scalar() || a->kind == Kind::variant) {
        return a == b;
    }
    return a->index == b->index && is_same(a->element, b->element) &&
           std::ranges::equal(a->fields, b->fields, [](const Type::Field& one, const Type::Field& other) {
               return one.name == other.name && is_same(one.type, other.type);
           });
}

std::span<const TypePtr> cell_types(const TypePtr& type) {
    return type->is_scalar() ? std::span(&type, 1) : std::span(type->cells);
}

Cells blank_of(const TypePtr& type) {
    Cells cells(type->width());
    std::ranges::transform(cell_types(type), cells.begin(), [](const TypePtr& cell) { return cell->blank(); });
    return cells;
}

std::vector<Cells> all_values(const TypePtr& type, std::size_t most) {
    std::vector<Cells> all;
    if (type->is_scalar()) {
        return type->size() > most ? all : all_tuples({&type, 1});
    }
    const bool has_cases = type->kind == Kind::list || type->kind == Kind::variant;
    for (Value first = 0; first <= (has_cases ? type->index->high : 0); ++first) {
        Cells start = blank_of(type);
        start.front() = first;
        if (!add_variations(all, std::move(start), parts_of(*type, first), most)) {
            return {};
        }
    }
    return all;
}

std::vector<Cells> all_tuples(std::span<const TypePtr> types) {
    std::vector<Cells> all(1);
    for (const TypePtr& type : types) {
        for (const Cells& start : std::exchange(all, {})) {
            for (Value value = type->low; value <= type->high; ++value) {
                all.emplace_back(start).push_back(value);
            }
        }
    }
    return all;
}

void append_cells(std::vector<Variable>& scalars, const Variable& variable) {
    const Type& type = *variable.type;
    const auto add = [&](const std::string& suffix, const TypePtr& part) {
        append_cells(scalars, {variable.name + suffix, part, variable.location});
    };
    if (type.is_scalar()) {
        scalars.push_back(variable);
    } else if (type.kind == Kind::list || type.kind == Kind::variant) {
        add(type.kind == Kind::list ? ".length" : ".kind", type.index);
    }
    for (const Type::Field& field : type.fields) {
        add("." + field.name, field.type);
    }
    for (std::size_t place = 0; type.element && place < type.places(); ++place) {
        add(fmt::format("[{}]", type.index->spell(type.index->low + static_cast<Value>(place))), type.element);
    }
}

}  // namespace lockstep::data
