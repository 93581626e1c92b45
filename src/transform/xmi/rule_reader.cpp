#include "transform/xmi/rule_reader.hpp"

#include <algorithm>
#include <utility>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

namespace lockstep::transform {
namespace {

/// Names each node after its class, with a number if the rule has several.
void name_nodes(std::vector<draft::Node>& nodes) {
    std::map<std::string, std::size_t> counts;
    for (draft::Node& node : nodes) {
        node.name = node.type.empty() ? "node" : node.type;
        node.name.front() = absl::ascii_tolower(static_cast<unsigned char>(node.name.front()));
        ++counts[node.name];
    }
    std::map<std::string, std::size_t> numbers;
    for (draft::Node& node : nodes) {
        const std::string stem = node.name;
        if (counts[stem] > 1) {
            do {
                node.name = fmt::format("{}{}", stem, ++numbers[stem]);
            } while (counts.contains(node.name));
            counts[node.name] = 1;
        }
    }
}

class RuleElementReader {
  public:
    RuleElementReader(bool are_parts, Elements& elements, Diagnostics& diagnostics)
        : are_parts_(are_parts), elements_(elements), diagnostics_(diagnostics) {}

    std::vector<draft::Rule> read(const std::vector<RuleElement>& rules) {
        if (rules.size() > draft::max_rules) {
            throw InputError(rules[draft::max_rules].element.location(),
                             fmt::format("a file may have at most {} rules or contracts", draft::max_rules));
        }
        for (current_ = 0; current_ < rules.size(); ++current_) {
            declare(rules[current_]);
        }
        for (current_ = 0; current_ < rules.size() && !diagnostics_.full(); ++current_) {
            fill(rules[current_].element);
        }
        return std::move(rules_);
    }

  private:
    using Kind = Elements::Target::Kind;

    draft::Rule& rule() { return rules_[current_]; }

    static std::string_view attribute_name(const xml::Element& attribute, bool is_apply) {
        const std::string_view name = attribute.value("attributeName");
        return is_apply && name == "ApplyAttribute" ? "" : name;
    }

    void declare(const RuleElement& given) {
        const xml::Element& element = given.element;
        if (are_parts_) {
            elements_.expect(element, "name evaluatesBefore", "match apply backwards attributeRelations");
        } else {
            elements_.expect(element, "description", "match apply backwards imports attributeRelations");
        }
        elements_.declare(element, given.path, {.kind = Kind::rule, .index = current_});
        rules_.push_back(
            {.name = std::string(element.value(are_parts_ ? "name" : "description")), .location = element.location()});
        classes_.emplace_back();
        for (const xml::Element& match : element.children("match")) {
            elements_.expect(match, are_parts_ ? "" : "explicitSource", "class association");
            declare_nodes(match, fmt::format("{}/@match.{}", given.path, rule().models.size()), false);
            const auto port =
                match.find("explicitSource") ? elements_.follow(match, "explicitSource", Kind::source) : std::nullopt;
            rule().models.push_back(port ? std::optional(port->index) : std::nullopt);
        }
        if (const auto apply = elements_.child(element, "apply")) {
            elements_.expect(*apply, "", "class association");
            declare_nodes(*apply, given.path + "/@apply.0", true);
        }
        name_nodes(rule().nodes);
    }

    void declare_nodes(const xml::Element& model, const std::string& path, bool is_apply) {
        const std::size_t first = rule().nodes.size();
        for (const xml::Element& element : model.children("class")) {
            const auto id = static_cast<NodeId>(rule().nodes.size());
            if (id == draft::max_nodes) {
                throw InputError(element.location(),
                                 fmt::format("a rule or contract may have at most {} classes", draft::max_nodes));
            }
            elements_.expect(element, "packageName className allowInheritance id description groupName", "attribute");
            const std::string_view type =
                is_apply ? elements_.type(element, "ApplyClass", "ApplyClass")
                         : elements_.type(element, are_parts_ ? "AnyMatchClass ExistsMatchClass"
                                                              : "AnyMatchClass ExistsMatchClass NegativeMatchClass");
            rule().nodes.push_back({.kind = is_apply                       ? draft::Node::Kind::apply
                                            : type == "ExistsMatchClass"   ? draft::Node::Kind::exists
                                            : type == "NegativeMatchClass" ? draft::Node::Kind::negative
                                                                           : draft::Node::Kind::any,
                                    .package = std::string(element.value("packageName")),
                                    .type = std::string(element.value("className")),
                                    .is_exact = !elements_.flag(element, "allowInheritance"),
                                    .model = is_apply ? 0 : rule().models.size(),
                                    .group = std::string(element.value("groupName")),
                                    .location = element.location()});
            classes_.back().push_back(element);
            const std::string own = fmt::format("{}/@class.{}", path, id - first);
            elements_.declare(element, own, {Kind::node, current_, id});
            const std::vector<xml::Element> attributes = element.children("attribute");
            for (std::size_t index = 0; index < attributes.size(); ++index) {
                elements_.declare(attributes[index], fmt::format("{}/@attribute.{}", own, index),
                                  {Kind::attribute, current_, id, attribute_name(attributes[index], is_apply)});
            }
        }
    }

    std::optional<Elements::Target> follow_inside(const xml::Element& element, std::string_view attribute, Kind kind) {
        const auto target = elements_.follow(element, attribute, kind, current_);
        if (target && target->index != current_) {
            diagnostics_.error(element.find(attribute)->location(),
                               fmt::format("this refers into another {}", are_parts_ ? "contract" : "rule"));
            return std::nullopt;
        }
        return target;
    }

    void fill(const xml::Element& element) {
        if (const auto order = element.find("evaluatesBefore")) {
            diagnostics_.warning(order->name_location(), "'evaluatesBefore' is ignored",
                                 "contracts are combined by a formula");
        }
        for (const xml::Element& inner : element.children()) {
            if (inner.name == "match" || inner.name == "apply") {
                for (const xml::Element& association : inner.children("association")) {
                    read_association(association, inner.name == "apply");
                }
            } else if (inner.name == "backwards") {
                const std::string_view type = elements_.type(
                    inner, are_parts_ ? "Trace" : "PositiveBackwardRestriction NegativeBackwardRestriction");
                elements_.expect(inner, "sourceClass targetClass", "");
                add_link(inner, {draft::Link::Kind::backward, type.starts_with("Neg")}, "sourceClass", "targetClass");
            } else if (inner.name == "imports") {
                elements_.expect(inner, "source target", "");
                add_link(inner, {draft::Link::Kind::import}, "source", "target");
            }
        }
        for (NodeId node = 0; node < rule().nodes.size(); ++node) {
            for (const xml::Element& attribute : classes_[current_][node].children("attribute")) {
                read_attribute(attribute, node);
            }
        }
        for (const xml::Element& relation : element.children("attributeRelations")) {
            read_relation(relation);
        }
    }

    void add_link(const xml::Element& element, draft::Link link, std::string_view from, std::string_view to) {
        const auto source = follow_inside(element, from, Kind::node);
        const auto target = follow_inside(element, to, Kind::node);
        if (source && target) {
            link.source = source->node;
            link.target = target->node;
            link.location = element.location();
            rule().links.push_back(std::move(link));
        }
    }

    void read_association(const xml::Element& element, bool is_apply) {
        elements_.expect(element, "associationName source target", "");
        const std::string_view apply_types =
            are_parts_ ? "ApplyAssociation ApplySameElements" : "ApplyAssociation ApplyMayBeSameRelation";
        const std::string_view match_types =
            are_parts_ ? "PositiveMatchAssociation MatchSameElements"
                       : "PositiveMatchAssociation NegativeMatchAssociation PositiveIndirectAssociation "
                         "NegativeIndirectAssociation MatchMayBeSameRelation";
        const std::string_view type =
            is_apply ? elements_.type(element, apply_types, "ApplyAssociation") : elements_.type(element, match_types);
        if (type.ends_with("SameElements")) {
            read_same(element);
            return;
        }
        draft::Link link{.is_negative = type.starts_with("Negative")};
        if (type.ends_with("IndirectAssociation")) {
            link.kind = draft::Link::Kind::indirect;
        } else if (type.ends_with("MayBeSameRelation")) {
            link.kind = draft::Link::Kind::may_be_same;
        } else {
            link.reference = element.value("associationName");
        }
        add_link(element, std::move(link), "source", "target");
    }

    /// Between two parts it is a pivot, which all the nodes share that such links connect.
    void read_same(const xml::Element& element) {
        const auto source = elements_.follow(element, "source", Kind::node, current_);
        const auto target = elements_.follow(element, "target", Kind::node, current_);
        if (!source || !target) {
            return;
        }
        if (source->index == target->index) {
            rules_[source->index].links.push_back(
                {draft::Link::Kind::same, false, source->node, target->node, "", element.location()});
            return;
        }
        std::vector<std::string>& kept = rules_[source->index].nodes[source->node].pivots;
        std::vector<std::string>& joined = rules_[target->index].nodes[target->node].pivots;
        if (kept.empty()) {
            kept = joined.empty() ? std::vector{fmt::format("same{}", ++same_count_)} : joined;
        }
        if (joined.empty() || joined == kept) {
            joined = kept;
            return;
        }
        const std::vector<std::string> old = joined;
        for (draft::Rule& part : rules_) {
            for (draft::Node& node : part.nodes) {
                node.pivots = node.pivots == old ? kept : node.pivots;
            }
        }
    }

    void read_term(const xml::Element& element, std::size_t depth, draft::Term& term) {
        using PieceKind = draft::Piece::Kind;
        const Location location = element.location();
        if (depth > draft::max_term_depth) {
            throw InputError(location, fmt::format("this term is nested more than {} deep", draft::max_term_depth));
        }
        const std::string_view type =
            elements_.type(element, "Atom AttributeRef Concat Wildcard ClassRef TypeOf Sequencer");
        if (type == "Atom") {
            elements_.expect(element, "value", "");
            term.push_back({PieceKind::literal, std::string(element.value("value")), 0, location});
        } else if (type == "Concat") {
            elements_.expect(element, "", "leftTerm rightTerm");
            for (const std::string_view side : {"leftTerm", "rightTerm"}) {
                if (const auto operand = elements_.child(element, side)) {
                    read_term(*operand, depth + 1, term);
                } else {
                    diagnostics_.warning(location, fmt::format("this Concat has no {}", side), "it reads as empty");
                }
            }
        } else if (type == "Wildcard" || type == "Sequencer") {
            elements_.expect(element, "", "");
            term.push_back({type == "Wildcard" ? PieceKind::wildcard : PieceKind::sequencer, "", 0, location});
        } else if (!type.empty()) {
            const bool is_class = type == "ClassRef";
            const std::string_view reference = is_class ? "classRef" : "attributeRef";
            elements_.expect(element, reference, "");
            if (const auto target = follow_inside(element, reference, is_class ? Kind::node : Kind::attribute)) {
                const PieceKind kind = type == "TypeOf" ? PieceKind::type_name : PieceKind::attribute;
                term.push_back(
                    {is_class ? PieceKind::class_name : kind, std::string(target->attribute), target->node, location});
            }
        }
    }

    bool has_backward_link(NodeId node, bool is_negative) {
        return std::ranges::any_of(rule().links, [&](const draft::Link& link) {
            return link.kind == draft::Link::Kind::backward && link.target == node && link.is_negative == is_negative;
        });
    }

    bool is_matched(NodeId node) {
        return rule().nodes[node].kind != draft::Node::Kind::apply || has_backward_link(node, false) ||
               has_backward_link(node, true);
    }

    bool is_negative(NodeId node) {
        return rule().nodes[node].kind == draft::Node::Kind::negative ||
               (has_backward_link(node, true) && !has_backward_link(node, false));
    }

    /// In DSLTrans no comparison holds of an unset attribute.
    void require_value(NodeId node, std::string_view attribute, const Location& location) {
        if (!are_parts_ && is_matched(node)) {
            rule().nodes[node].attributes.push_back(
                {draft::Attribute::Kind::set, std::string(attribute), {}, location});
        }
    }

    void read_attribute(const xml::Element& element, NodeId node) {
        elements_.expect(element, "attributeName id description", "attributeValue");
        const auto value = elements_.child(element, "attributeValue");
        if (!value) {
            return;
        }
        const bool is_apply = rule().nodes[node].kind == draft::Node::Kind::apply;
        draft::Attribute attribute{.name = std::string(attribute_name(element, is_apply)),
                                   .location = element.location()};
        const std::string_view type = is_apply ? "Term" : elements_.type(*value, "Atom isNull");
        if (type == "isNull") {
            elements_.expect(*value, "value", "");
            attribute.kind =
                elements_.flag(*value, "value") ? draft::Attribute::Kind::unset : draft::Attribute::Kind::set;
        } else if (!type.empty()) {
            read_term(*value, 0, attribute.term);
            if (std::ranges::all_of(attribute.term, [](const draft::Piece& piece) {
                    return piece.kind != draft::Piece::Kind::literal || piece.text.empty();
                })) {
                require_value(node, attribute.name, attribute.location);
            }
        }
        rule().nodes[node].attributes.push_back(std::move(attribute));
    }

    void read_relation(const xml::Element& element) {
        elements_.expect(element, "sourceAttribute targetAttribute", "");
        const bool is_equal = elements_.type(element, "AttributeEquality AttributeInequality") == "AttributeEquality";
        const auto left = follow_inside(element, "sourceAttribute", Kind::attribute);
        const auto right = follow_inside(element, "targetAttribute", Kind::attribute);
        if (!left || !right) {
            return;
        }
        const auto side = [&](const Elements::Target& own, const Elements::Target& other) {
            if (is_negative(own.node) || !is_negative(other.node)) {
                require_value(own.node, own.attribute, element.location());
            }
            return draft::Term{
                {draft::Piece::Kind::attribute, std::string(own.attribute), own.node, element.location()}};
        };
        rule().relations.push_back({is_equal, side(*left, *right), side(*right, *left), element.location()});
    }

    bool are_parts_;
    Elements& elements_;
    Diagnostics& diagnostics_;
    std::vector<draft::Rule> rules_;
    std::vector<std::vector<xml::Element>> classes_;  // for each node of each rule
    std::size_t current_ = 0;
    std::size_t same_count_ = 0;
};

}  // namespace

std::vector<draft::Rule> read_rule_elements(const std::vector<RuleElement>& rules, bool are_parts, Elements& elements,
                                            Diagnostics& diagnostics) {
    return RuleElementReader(are_parts, elements, diagnostics).read(rules);
}

}  // namespace lockstep::transform
