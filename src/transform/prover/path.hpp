#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "transform/prover/vocabulary.hpp"

namespace lockstep::transform::prover {

/// A path condition: firings of rules on symbolic objects. An input object is a variable. An output object is named by
/// the firing that creates it. Two variables may well be one object, so the firings may overlap in any way.
class Path {
  public:
    using ObjectRef = std::uint32_t;
    using FiringRef = std::uint32_t;
    using Pairs = std::vector<std::pair<Variable, Variable>>;

    /// What the nodes of one use of a rule or contract stand for.
    struct Frame {
        const std::vector<Node>* nodes = nullptr;
        std::uint32_t first_slot = 0;
        bool is_rule = false;
    };

    struct Firing {
        RuleId rule;
        Frame frame;
        FiringRef merged_into = 0;
    };

    struct Origin {
        FiringRef firing = 0;
        const Creation* creation = nullptr;
        std::optional<Variable> inner;  // in an import: what is copied, if that is not the top object
    };

    /// A pattern that occurs, as the match of a firing or on its own.
    struct Use {
        const Pattern* pattern = nullptr;
        Frame frame;
        std::optional<FiringRef> firing;
    };

    /// What the firings still have to account for.
    struct Goal {
        enum class Kind : std::uint8_t { seen, condition, trace, link };

        Kind kind = Kind::seen;
        Frame frame;
        NodeId node = 0;
        const Condition* condition = nullptr;
        const Link* link = nullptr;
    };

    explicit Path(Vocabulary& vocabulary) : vocabulary_(&vocabulary) {}

    // Those that return a Boolean return false for a contradiction, after which the path is of no use.

    Variable add_variable(Sort sort);
    Frame add_frame(const std::vector<Node>& nodes, bool is_rule);
    Frame copy_frame(Frame frame);
    bool open(const Pattern& pattern, Frame frame, std::optional<FiringRef> firing = std::nullopt);
    std::optional<FiringRef> fire(RuleId rule);

    /// For an import it adds a variable if `is_inner`.
    ObjectRef add_created(FiringRef firing, const Creation& creation, bool is_inner = false);
    bool unify_variables(Variable left, Variable right);
    bool unify_objects(ObjectRef left, ObjectRef right);

    /// The variable or the object, as it is after all unifications.
    std::uint32_t at(Frame frame, NodeId node) const;
    Variable variable(Variable any) const;
    const Firing& firing(FiringRef any) const { return firings_[representative(any)]; }
    FiringRef representative(FiringRef any) const;
    const std::optional<Origin>& origin(ObjectRef any) const { return objects_[object(any)].origin; }
    Sort variable_sort(Variable any) const { return variables_[variable(any)].sort; }
    Sort object_sort(ObjectRef any) const { return objects_[object(any)].sort; }

    /// The input object that an imported one is a copy of.
    Variable original(const Origin& origin) const;

    /// Adds the pairs of variables whose equality makes two nodes one object. False if nothing does. Only an origin
    /// that is still open makes it add too few, and then it clears `is_complete`.
    bool equality(bool is_output, std::uint32_t left, std::uint32_t right, Pairs& pairs, bool& is_complete) const;

    std::size_t variable_count() const { return variables_.size(); }
    std::size_t firing_count() const { return firings_.size(); }

    std::vector<Use> uses;
    std::vector<Goal> goals;
    std::vector<Atom> facts;  // about imports

  private:
    struct VariableEntry {
        Variable merged_into = 0;
        Sort sort = empty_sort;
    };

    struct ObjectEntry {
        ObjectRef merged_into = 0;
        Sort sort = empty_sort;
        std::optional<Origin> origin;
    };

    ObjectRef object(ObjectRef any) const;
    ObjectRef add_object(Sort sort, std::optional<Origin> origin);
    bool narrow(Variable any, Sort sort);
    bool unify_nodes(Frame left, NodeId left_node, Frame right, NodeId right_node);
    bool unify_firings(FiringRef left, FiringRef right);

    Vocabulary* vocabulary_;
    std::vector<VariableEntry> variables_;
    std::vector<ObjectEntry> objects_;
    std::vector<Firing> firings_;
    std::vector<std::uint32_t> slots_;
};

}  // namespace lockstep::transform::prover
