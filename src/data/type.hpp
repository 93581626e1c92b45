#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace lockstep::data {

/// A Boolean is 0 or 1, an enumerator is its place in its enumeration, and an integer is itself.
using Value = std::int64_t;

/// A value of any type, as the scalars that it consists of. Those that it does not use are `Type::blank`, so two
/// values are equal if their cells are.
using Cells = std::vector<Value>;

/// No integer, and no part of a calculation, may be further from zero.
constexpr Value max_magnitude = (Value{1} << 61) - 1;

struct Type;
using TypePtr = std::shared_ptr<const Type>;

struct Type {
    /// The cells of a record are those of its fields, and of an array those of its elements. A list has its length and
    /// then room for its elements, and a variant its constructor and then the fields of all constructors.
    enum class Kind : std::uint8_t { scalar, record, array, list, variant };

    struct Field {
        std::string name;
        TypePtr type;
        std::size_t offset = 0;
    };

    std::string name;
    Value low = 0;  // a scalar's values are low to high, both included
    Value high = 0;
    std::vector<std::string> names;  // of the values, unless they are numbers

    Kind kind = Kind::scalar;
    TypePtr index;    // of an array; the length of a list; the constructor of a variant
    TypePtr element;  // of an array or a list
    std::vector<Field> fields;
    std::vector<std::vector<std::size_t>> constructors;  // for each, its fields
    std::vector<TypePtr> cells;                          // unless it is a scalar

    bool is_scalar() const { return kind == Kind::scalar; }
    bool is_integer() const { return is_scalar() && names.empty(); }
    std::size_t width() const { return is_scalar() ? 1 : cells.size(); }
    std::string spell(std::span<const Value> value) const;

    // For a scalar
    std::uint64_t size() const { return static_cast<std::uint64_t>(high - low) + 1; }
    bool contains(Value value) const { return value >= low && value <= high; }
    Value blank() const { return std::clamp<Value>(0, low, high); }
    std::string spell(Value value) const { return names.empty() ? std::to_string(value) : names[value]; }

    // For an array or a list
    std::size_t places() const { return kind == Kind::list ? index->high : index->size(); }
    std::size_t offset_of(std::size_t place) const { return (kind == Kind::list ? 1 : 0) + place * element->width(); }
};

const TypePtr& boolean_type();
TypePtr enumeration(std::string name, std::vector<std::string> names);

/// The same object for the same bounds.
TypePtr integer_type(Value low, Value high);

TypePtr record_type(std::vector<Type::Field> fields);
TypePtr array_type(TypePtr index, TypePtr element);
TypePtr list_type(std::size_t capacity, TypePtr element);
TypePtr variant_type(TypePtr tags, std::vector<Type::Field> fields, std::vector<std::vector<std::size_t>> constructors);

/// Enumerations and variants are the same if they are the same object, and other types if they are built alike.
bool is_same(const TypePtr& a, const TypePtr& b);

std::span<const TypePtr> cell_types(const TypePtr& type);
Cells blank_of(const TypePtr& type);

/// A type's values, in order, with the last part counting fastest. Empty if there are more than `most`.
std::vector<Cells> all_values(const TypePtr& type, std::size_t most);

/// Each choice of one value from each of the scalar types, with the last counting fastest.
std::vector<Cells> all_tuples(std::span<const TypePtr> types);

struct Variable {
    std::string name;
    TypePtr type;
    Location location;  // empty for a variable that the notation declares
};

/// Adds a scalar for each of the variable's cells, named as in `jobs[0].floor`.
void append_cells(std::vector<Variable>& scalars, const Variable& variable);

}  // namespace lockstep::data
