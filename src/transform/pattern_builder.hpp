#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "transform/draft.hpp"

namespace lockstep::transform {

/// Turns the links, attributes and terms of one draft into those of patterns. It reports what is wrong with them, and
/// warns of what can never hold.
class PatternBuilder {
  public:
    /// `nodes` and `is_created` are by the draft's numbers.
    PatternBuilder(const draft::Rule& draft, std::vector<Node>& nodes, std::vector<bool> is_created,
                   const metamodel::Metamodel& metamodel, Diagnostics& diagnostics);

    /// Where only one subclass has a feature that each occurrence needs, the node becomes one of that subclass.
    void narrow(NodeId node, std::string_view feature, const Location& location);
    void narrow_by_attributes(NodeId node);

    /// Whether its ends are on the sides that its kind needs.
    bool has_right_ends(const draft::Link& link);

    /// Of a direct, indirect or backward link.
    std::optional<Link> link(const draft::Link& given, bool is_written = false);

    /// An empty name is the tag.
    std::optional<FeatureId> attribute(NodeId node, std::string_view name, const Location& location);
    Term assigned_term(const draft::Attribute& given, FeatureId feature);
    std::optional<Condition> condition(NodeId node, const draft::Attribute& given);
    Condition condition(const draft::Relation& given);

    /// Adds the pair, unless it may be the same or can never be.
    void keep_apart(NodeId first, NodeId second, Pattern& pattern) const;

  private:
    enum class Place : std::uint8_t { assignment, left, right };

    Term term(const draft::Term& given, Place place);
    void append(const draft::Term& given, Place place, Term& term);
    void append_created(const draft::Piece& piece, Place place, Term& term);
    void check_literal(FeatureId feature, const Term& value, bool is_input, const Location& location);
    void check_types(const Link& link, bool is_written);
    void check_kept(NodeId node, FeatureId feature, const Location& location);

    const draft::Rule& draft_;
    std::vector<Node>& nodes_;
    std::vector<bool> is_created_;
    const metamodel::Metamodel& metamodel_;
    Diagnostics& diagnostics_;
    std::vector<bool> may_be_same_;              // for each pair of nodes
    std::vector<const draft::Attribute*> open_;  // the assignments that are being inlined
    std::size_t pieces_ = 0;                     // of the current term
};

/// The nodes that a condition reads.
std::vector<NodeId> nodes_read(const Condition& condition);

}  // namespace lockstep::transform
