#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "transform/pattern.hpp"

namespace lockstep::transform {

/// The value is the term's text. If that is empty it is the attribute's default, or else the attribute is unset.
struct Assignment {
    FeatureId attribute = 0;
    Term term;  // of literals, and of attributes of the nodes that the rule matches
    Location location;
};

/// One new object for each firing. It is traced from every input object of the match.
struct Creation {
    NodeId node = 0;
    std::vector<Assignment> assignments;  // at most one for an attribute

    /// An import: the object is a copy of this input node's, with its class and values, and takes only its tag from the
    /// assignments. What that one contains is copied too, with the links that stay inside. All copies are traced.
    std::optional<NodeId> copy_of;
};

/// A *candidate* is an occurrence of `match` that no `forbidden` pattern extends. Among the candidates that agree on
/// the input nodes that are no witnesses, the rule fires for those whose witnesses come first: by the number of the
/// first witness's object, then of the second's, and so on.
struct Rule {
    std::string name;  // no other rule of the transformation has it, unless its layer runs several times
    std::vector<Node> nodes;

    /// The Any and Exists classes, and the apply classes that have backward links. Its only links to those are traces.
    Pattern match;
    std::vector<NodeId> witnesses;   // the Exists classes
    std::vector<Pattern> forbidden;  // one for each match model with negative elements
    std::vector<Creation> creations;
    std::vector<Link> links;  // direct ones, between output nodes that are matched or created
    Location location;
};

struct Port {
    std::string name;
    std::vector<metamodel::PackageId> packages;  // of its metamodel
    Location location;
};

/// One run of a layer. A layer with several predecessors stands here once for each.
struct Layer {
    std::string name;
    std::string group;
    std::optional<LayerId> base;  // the earlier layer whose output it goes on with
    std::vector<metamodel::PackageId> packages;
    std::string output_path;  // as written; may be empty
    std::vector<Rule> rules;
    Location location;
};

/// Layers are in the order in which they run. Each output node that a rule matches is `seen_in` an earlier layer, or
/// else has none and then takes no object at all.
struct Transformation {
    std::shared_ptr<const metamodel::Metamodel> metamodel;  // of all inputs and outputs
    std::vector<Port> ports;
    std::vector<Layer> layers;

    /// Whether what `maker` creates is in the output of `layer`.
    bool includes(std::optional<LayerId> layer, LayerId maker) const {
        while (layer && *layer != maker) {
            layer = layers[*layer].base;
        }
        return layer.has_value();
    }
};

struct RuleId {
    LayerId layer = 0;
    std::uint32_t index = 0;

    auto operator<=>(const RuleId&) const = default;
};

inline const Rule& rule_of(const Transformation& transformation, RuleId id) {
    return transformation.layers[id.layer].rules[id.index];
}

}  // namespace lockstep::transform
