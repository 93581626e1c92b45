#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/source.hpp"

namespace lockstep::data {

/// A Boolean is 0 or 1, an enumerator is its place in its enumeration, and an integer is itself.
using Value = std::int64_t;

/// Two types are the same if they are the same object.
struct Type {
    std::string name;
    Value low = 0;  // its values are low to high, both included
    Value high = 0;
    std::vector<std::string> names;  // of the values, unless they are numbers

    std::uint64_t size() const { return static_cast<std::uint64_t>(high - low) + 1; }
    std::string spell(Value value) const { return names.empty() ? std::to_string(value) : names[value]; }
};

using TypePtr = std::shared_ptr<const Type>;

const TypePtr& boolean_type();
TypePtr enumeration(std::string name, std::vector<std::string> names);

struct Variable {
    std::string name;
    TypePtr type;
    Location location;  // empty for a variable that the notation declares
};

}  // namespace lockstep::data
