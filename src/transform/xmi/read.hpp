#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "transform/draft.hpp"

namespace lockstep::transform {

/// Throws `InputError`.
draft::Transformation read_dsltrans(const std::string& path, Diagnostics& diagnostics);

/// A formula over the parts of a `.syvolt` file.
struct Specification {
    enum class Kind : std::uint8_t { text, part, all_of, any_of, implication };

    Kind kind = Kind::text;
    std::string text;                     // as its author wrote it; not empty
    std::size_t part = 0;                 // an index
    std::vector<Specification> operands;  // two for an implication
    Location location;
};

struct SyvoltFile {
    std::vector<draft::Rule> parts;  // for `resolve_part`
    std::vector<Specification> specifications;
};

/// Throws `InputError`.
SyvoltFile read_syvolt(const std::string& path, Diagnostics& diagnostics);

}  // namespace lockstep::transform
