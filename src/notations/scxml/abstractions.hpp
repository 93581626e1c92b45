#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <utility>

#include "base/diagnostic.hpp"

namespace lockstep::scxml {

/// The places at which a model knows less than its document says.
class Abstractions {
  public:
    enum class Kind : std::uint8_t {
        condition,
        value,
        script,
        loop,
        invoke,
        send,
        effect,
        failure,
        action,
        writer,
        wild
    };

    void add(Kind kind, const Location& location) { found_.try_emplace({location.begin, kind}, location); }

    /// A warning for each of the first ones, and then one with the other lines of each kind.
    void report(Diagnostics& diagnostics) const;

  private:
    std::map<std::pair<std::size_t, Kind>, Location> found_;
};

}  // namespace lockstep::scxml
