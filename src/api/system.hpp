#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "api/lockstep.hpp"
#include "lts/system.hpp"

/// Models written in C++. docs/api.md lists which names of `lts` and `data` are part of the API.
namespace lockstep::api {

/// A value for each variable, in order.
using Values = std::vector<data::Value>;

struct Variable {
    std::string name;
    data::TypePtr type;  ///< From `data::boolean_type`, `data::integer_type` or `data::enumeration`.
    data::Value initial = 0;
};

struct Step {
    std::string label;
    Values next;
};

/// The system whose states are values of the variables. `steps` gives all steps out of a state, and always the same.
/// With more than one thread in the limits, several call it at once.
std::shared_ptr<const lts::System> make_system(const std::vector<Variable>& variables,
                                               const std::vector<lts::Label>& labels,
                                               std::function<std::vector<Step>(const Values&)> steps);

}  // namespace lockstep::api
