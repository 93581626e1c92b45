#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "metamodel/metamodel.hpp"

namespace lockstep::transform {

using metamodel::ClassId;
using metamodel::FeatureId;

/// An index into the nodes of one rule or contract.
using NodeId = std::uint32_t;
using PortId = std::uint32_t;
using LayerId = std::uint32_t;

/// The hidden label of a created object, which is read and written as if it were an attribute without a default.
constexpr FeatureId tag = UINT32_MAX;

/// What a sequencer leaves in a text until it is saved. XML cannot hold it, so no input does.
constexpr char sequencer_mark = '\x01';

/// A variable for an object.
struct Node {
    std::string name;
    ClassId type = 0;
    bool is_exact = false;  // it takes no object of a subclass
    bool is_output = false;
    PortId port = 0;  // whose objects an input node ranges over

    /// An output node ranges over what this layer and its bases create. In a contract it ranges over all layers.
    std::optional<LayerId> seen_in;
    Location location;
};

struct Piece {
    enum class Kind : std::uint8_t { literal, attribute, wildcard };

    Kind kind = Kind::literal;
    std::string text;
    NodeId node = 0;
    FeatureId attribute = 0;  // holds at most one value; an unset one reads as the empty text
};

/// The texts of its pieces, joined.
using Term = std::vector<Piece>;

struct Condition {
    enum class Kind : std::uint8_t { equal, differ, set, unset };

    Kind kind = Kind::equal;
    Term left;   // for `set` and `unset`, one attribute
    Term right;  // only here may wildcards stand, each for any text
    Location location;
};

struct Link {
    enum class Kind : std::uint8_t {
        direct,    // both ends on one side. In the output too, a link is also one back through the opposite
        indirect,  // in the input: the source contains the target, at any depth
        trace,     // from an input object to one that was created by a firing that matched it
    };

    Kind kind = Kind::direct;
    NodeId source = 0;
    NodeId target = 0;
    FeatureId reference = 0;  // of a direct link: a feature of the source node's class
    Location location;
};

/// An occurrence binds `nodes` so that all the rest holds, which may also speak of nodes that are bound around it.
/// Two nodes may take the same object unless they are `distinct`. Both of a pair are on one side.
struct Pattern {
    std::vector<NodeId> nodes;
    std::vector<Link> links;
    std::vector<Condition> conditions;
    std::vector<std::pair<NodeId, NodeId>> distinct;
    std::vector<std::pair<NodeId, NodeId>> same;
};

}  // namespace lockstep::transform
