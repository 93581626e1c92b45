#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/source.hpp"
#include "data/expr.hpp"

namespace lockstep::logic {

namespace temporal {
struct Claim;
}
namespace mcf {
struct Claim;
}

struct Property {
    enum class Kind : std::uint8_t { no_deadlock, always, reachable, ltl, ctl, mcf };

    std::string name;
    Location location;  // of its name; empty if it has none of its own
    Kind kind = Kind::no_deadlock;
    std::string text;                // as written, on one line
    std::vector<std::string> words;  // those in the text
    bool expected_to_fail = false;
    bool is_implicit = false;  // every check of the model includes it, and reports it only unless it passes

    data::Expr condition;                       // of `always` and `reachable`
    std::shared_ptr<temporal::Claim> temporal;  // of `ltl` and `ctl`
    std::shared_ptr<mcf::Claim> mcf;

    /// Whether it speaks of more than single states.
    bool is_temporal() const { return kind == Kind::ltl || kind == Kind::ctl || kind == Kind::mcf; }
};

}  // namespace lockstep::logic
