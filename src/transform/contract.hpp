#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "transform/pattern.hpp"

namespace lockstep::transform {

struct Formula {
    enum class Kind : std::uint8_t {
        all_of,    // true if it has no parts
        any_of,    // false if it has no parts
        negation,  // of its one part
        some,      // all its parts hold at some occurrence of the pattern
        every,     // at every occurrence
        one,       // at exactly one
        rooted,    // in the input that is the `port_of` `root`, one object alone has no container, and it is a `root`
    };

    Kind kind = Kind::all_of;
    Pattern pattern;
    std::vector<Formula> parts;
    ClassId root = 0;
    std::string name;  // of the part that it comes from, if any
    Location location;
};

/// A closed formula. Each node is bound by one pattern in it.
struct Contract {
    std::string name;
    std::vector<Node> nodes;
    Formula formula;
    Location location;
};

struct Contracts {
    std::vector<Contract> assumptions;  // of the input alone
    std::vector<Contract> contracts;
};

/// An atomic contract, as a `.syvolt` file has it. On its own it means: every `pre` has some `post`.
struct Part {
    std::string name;
    std::vector<Node> nodes;
    Pattern pre;
    Pattern post;  // with the traces
    std::vector<std::pair<std::string, NodeId>> pivots;
    Location location;
};

}  // namespace lockstep::transform
