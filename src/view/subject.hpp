#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "base/budget.hpp"

namespace lockstep::view {

using Json = nlohmann::json;

/// What a page shows and asks about: a model or a transformation, as its files were when it was loaded.
/// web/src/api has the questions and their answers. No request names a file or a program.
class Subject {
  public:
    virtual ~Subject() = default;

    /// Several threads may ask at once, and a long question must not hold up a short one. Throws `InputError` for a bad
    /// request, and `Stopped`.
    virtual Json answer(std::string_view question, const Json& request, Budget& budget) = 0;
};

}  // namespace lockstep::view
