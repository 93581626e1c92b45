#include "data/type.hpp"

namespace lockstep::data {

const TypePtr& boolean_type() {
    static const TypePtr type = enumeration("Boolean", {"false", "true"});
    return type;
}

TypePtr enumeration(std::string name, std::vector<std::string> names) {
    const auto high = static_cast<Value>(names.size()) - 1;
    return std::make_shared<const Type>(Type{std::move(name), 0, high, std::move(names)});
}

}  // namespace lockstep::data
