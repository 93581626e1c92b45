#pragma once

#include <absl/container/inlined_vector.h>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "transform/engine/index.hpp"
#include "transform/engine/terms.hpp"

namespace lockstep::transform {

using NodeList = absl::InlinedVector<NodeId, 4>;

/// Where patterns are matched: the nodes of one rule or contract, with the objects that they have for now.
struct Scene {
    Scene(Index& over, std::span<const Node> variables, bool in_contract)
        : index(over), nodes(variables), binding(variables.size(), unbound), sees_all_layers(in_contract) {}

    TermReader terms() const { return {index.run(), nodes, binding}; }

    Index& index;
    std::span<const Node> nodes;
    std::vector<ObjectId> binding;
    bool sees_all_layers;
};

/// The objects that a node may take, without repeats.
struct Choices {
    std::span<const ObjectId> objects;
    bool is_ascending = true;
    bool is_lasting = true;  // the span has these objects for as long as its constraint lives
    bool is_exact = true;    // all of them satisfy the constraint that gave them
};

/// One demand of a pattern on its nodes.
class Constraint {
  public:
    /// `beside` are conditions that must hold too.
    Constraint(const Link& link, std::span<const Condition> beside);
    Constraint(const Condition& condition, bool wanted);
    Constraint(std::pair<NodeId, NodeId> pair, bool are_same);

    /// `test` must depend on no other nodes than `reads`.
    Constraint(NodeList reads, std::function<bool()> test);

    /// Without repeats.
    const NodeList& reads() const { return reads_; }

    /// Whether `choices` may have an answer.
    bool is_join() const { return is_join_; }

    /// All that it reads must be bound.
    bool holds(Scene& scene);

    /// For the one node that it reads and that is not bound, if an index tells.
    std::optional<Choices> choices(Scene& scene, NodeId node);

  private:
    enum class Kind : std::uint8_t { link, condition, same, distinct, test };

    const Relation& relation(Scene& scene, bool is_backward);
    const Forest::Selection& selection(Scene& scene, NodeId node);
    std::optional<Choices> equals(Scene& scene, NodeId node);

    Kind kind_;
    bool is_join_ = false;
    NodeList reads_;
    std::function<bool()> test_;

    const Link* link_ = nullptr;
    std::span<const Condition> beside_;
    std::array<const Relation*, 2> relations_{};                    // forward and backward
    std::array<std::unique_ptr<Forest::Selection>, 2> selections_;  // for each end of an indirect link
    std::vector<ObjectId> path_;

    const Condition* condition_ = nullptr;
    bool wanted_ = true;
    std::array<std::unique_ptr<Relation>, 2> hashes_;  // for each side of an equation, the objects by their text's hash
};

/// Those of a pattern, the cheap ones first.
std::vector<Constraint> constraints_of(const Pattern& pattern, const Scene& scene);

/// Adds the nodes that the pattern's constraints read.
void add_reads(const Pattern& pattern, const Scene& scene, NodeList& reads);

/// Removes those that it binds itself.
void remove_reads(const Pattern& pattern, NodeList& reads);

}  // namespace lockstep::transform
