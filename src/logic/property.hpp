#pragma once

#include <cstdint>
#include <string>

#include "base/source.hpp"
#include "data/expr.hpp"

namespace lockstep::logic {

struct Property {
    enum class Kind : std::uint8_t { no_deadlock, always, reachable };

    std::string name;
    Location location;  // of its name; empty if it has none of its own
    Kind kind = Kind::no_deadlock;
    std::string text;  // as written, on one line
    data::Expr condition;
};

}  // namespace lockstep::logic
