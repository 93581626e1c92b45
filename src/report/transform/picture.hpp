#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "transform/engine/run.hpp"

namespace lockstep::report {

/// Input and output objects as one graph, for a run that is small enough to look at.
struct Picture {
    struct Box {
        std::string name;
        std::string type;
        std::vector<std::string> values;  // as `name = "value"`
        bool is_output = false;
        std::string rule;  // that created it
        std::string role;  // its node in the contract, if it is to blame
    };

    struct Arrow {
        enum class Kind : std::uint8_t { containment, reference, trace };

        Kind kind = Kind::reference;
        std::size_t source = 0;
        std::size_t target = 0;
        std::string label;
    };

    std::vector<Box> boxes;  // the inputs first, in document order
    std::vector<Arrow> arrows;
};

/// Of a link and its opposite it has one.
Picture picture_of(const transform::Run& run, const transform::Contract& contract, const transform::Breach& breach);

/// Indented lines: the input as a tree, and the output as a list.
std::string to_outline(const Picture& picture);
std::string to_dot(const Picture& picture);

}  // namespace lockstep::report
