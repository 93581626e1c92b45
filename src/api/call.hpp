#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "api/lockstep.hpp"
#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "notations/model.hpp"

namespace lockstep::api {

struct Model::Parts {
    std::string path;  // empty for a system of the user's own
    notations::Settings settings;
    notations::Model model;
    std::vector<std::string> warnings;
    std::uint64_t reading_sum = 0;  // of its files

    std::string name() const { return path.empty() ? "your system" : path; }
};

/// Does the work of one call on these models, and gives `result` its warnings. If a limit cuts it short, `result` is
/// inconclusive. `InputError` becomes `Error`. No thread of ours outlives it.
void call(Result& result, const Limits& limits, std::initializer_list<const Model*> models,
          const std::function<void(Budget&, Diagnostics&)>& work);

}  // namespace lockstep::api
