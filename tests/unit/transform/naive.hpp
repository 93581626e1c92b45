#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "transform/contract.hpp"
#include "transform/engine/run.hpp"

namespace lockstep::transform::twin {

/// An object for each node, or `unbound`.
using Binding = std::vector<ObjectId>;

/// Thrown when more bindings were tried than allowed.
struct TooSlow {};

/// The meaning of rules and contracts, by trying every binding. It shares no code with the engine or the prover.
class NaiveRun {
  public:
    struct Object {
        ClassId type = 0;
        std::size_t maker = 0;
        std::map<FeatureId, std::string> values;  // without defaults
    };
    struct Fired {
        RuleId rule;
        Binding objects;
    };

    NaiveRun(const Transformation& transformation, const Inputs& inputs, std::uint64_t max_bindings = UINT64_MAX);

    const Transformation& transformation() const { return transformation_; }
    std::size_t size() const { return objects_.size(); }
    ClassId class_of(ObjectId object) const { return objects_[object].type; }
    std::optional<std::string_view> value(ObjectId object, FeatureId attribute) const;
    std::size_t maker_of(ObjectId object) const { return objects_[object].maker; }
    const std::vector<OutputLink>& links() const { return links_; }
    std::size_t firing_count() const { return firings_.size(); }
    const Fired& firing(std::size_t index) const { return firings_[index]; }

    bool holds(const Contract& contract) const;
    bool holds(const Contract& contract, const Formula& formula, const Binding& around) const;
    std::vector<Binding> occurrences(const std::vector<Node>& nodes, const Pattern& pattern, Binding around) const;

  private:
    struct Search {
        const std::vector<Node>& nodes;
        const Pattern& pattern;
        Binding binding;
        std::vector<Binding> found;
    };

    void bind(Search& search, std::size_t depth) const;
    bool may_take(const Node& node, ObjectId object) const;
    bool is_met(const std::vector<Node>& nodes, const Link& link, const Binding& binding) const;
    bool is_met(const std::vector<Node>& nodes, const Condition& condition, const Binding& binding) const;
    std::optional<std::string_view> read(const std::vector<Node>& nodes, const Piece& piece,
                                         const Binding& binding) const;
    std::string text_of(const std::vector<Node>& nodes, const Term& term, const Binding& binding) const;
    bool contains(ObjectId outer, ObjectId inner) const;

    std::vector<Binding> matches(const Rule& rule) const;
    void fire(RuleId id, Binding binding);
    ObjectId create(ClassId type);
    ObjectId import(ObjectId top);

    const Transformation& transformation_;
    const metamodel::Metamodel& metamodel_;
    const Inputs& inputs_;
    mutable std::uint64_t bindings_left_;
    bool is_over_ = false;
    std::vector<Object> objects_;
    std::vector<Fired> firings_;
    std::vector<OutputLink> links_;
};

}  // namespace lockstep::transform::twin
