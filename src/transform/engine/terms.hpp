#pragma once

#include <span>
#include <string>
#include <string_view>

#include "transform/engine/run.hpp"

namespace lockstep::transform {

/// Reads terms and conditions where each of `nodes` has its object in `binding`.
struct TermReader {
    const Run& run;
    std::span<const Node> nodes;
    std::span<const ObjectId> binding;

    /// The result may lie in `buffer`, or in the run until that grows.
    std::string_view text(std::span<const Piece> term, std::string& buffer) const;
    bool holds(const Condition& condition) const;

  private:
    std::optional<std::string_view> value(const Piece& piece) const;
    bool matches(std::string_view subject, std::span<const Piece> term) const;
};

}  // namespace lockstep::transform
