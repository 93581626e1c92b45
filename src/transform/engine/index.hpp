#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "transform/engine/forest.hpp"
#include "transform/engine/relation.hpp"
#include "transform/engine/run.hpp"

namespace lockstep::transform {

/// Look-ups over the input and the output of a run. Each is built when it is first asked for, and lasts until `update`.
class Index {
  public:
    Index(const Run& run, Budget& budget);

    const Run& run() const { return run_; }

    /// Counts a step of work, and polls the budget.
    void tick() { ticker_(); }

    /// Takes in what the run has created since the last call.
    void update();

    /// Ascending: the objects of the node's class, side and port, whichever layer made them.
    std::span<const ObjectId> extent(const Node& node);

    bool has_class(const Node& node, ObjectId object) const {
        const ClassId type = node.is_output ? run_.class_of(object) : run_.inputs().model.class_of(object);
        return admits(node, type);
    }

    /// For each layer, whether what it creates is in the output of this one.
    std::span<const std::uint8_t> layers_in(LayerId layer);

    /// From sources to targets, or back.
    const Relation& links(FeatureId reference, bool is_output, bool is_backward);

    /// From input objects to those of the output node's extent, or back.
    const Relation& traces(const Node& output, bool is_backward);

    const Forest& forest();

  private:
    /// What is known about the objects that a class stands for.
    struct Extent {
        std::vector<ObjectId> objects;
        std::array<std::optional<Relation>, 2> traces;  // forward and backward
    };

    struct Side {
        std::map<ClassId, std::vector<ObjectId>> by_class;
        std::map<std::pair<ClassId, bool>, Extent> extents;  // by class, and whether it is exact
        std::map<std::pair<FeatureId, bool>, Relation> links;
    };

    bool admits(const Node& node, ClassId type) const {
        return type == node.type || (!node.is_exact && metamodel_.is_a(type, node.type));
    }

    Extent& entry(const Node& node);

    const Run& run_;
    const metamodel::Metamodel& metamodel_;
    Ticker ticker_;
    Side input_;
    Side output_;
    ObjectId known_ = 0;  // the output objects that were taken in
    std::size_t known_links_ = 0;
    std::map<LayerId, std::vector<std::uint8_t>> layers_;
    std::optional<Forest> forest_;
};

}  // namespace lockstep::transform
