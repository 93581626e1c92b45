#pragma once

#include <optional>
#include <string>

#include "base/count.hpp"

namespace lockstep::explore {

/// How far a search came. A symbolic engine need not count to answer.
struct Extent {
    std::optional<Count> states;
    std::optional<Count> transitions;
    bool complete = false;
    std::optional<std::string> stopped;  // why it was cut short, if it was
};

}  // namespace lockstep::explore
