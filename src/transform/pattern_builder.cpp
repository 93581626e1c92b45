#include "transform/pattern_builder.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "transform/names.hpp"

namespace lockstep::transform {
namespace {

void append_text(std::string_view text, Term& term) {
    if (!term.empty() && term.back().kind == Piece::Kind::literal) {
        term.back().text += text;
    } else if (!text.empty()) {
        term.push_back({.text = std::string(text)});
    }
}

/// Whether an object of one of `outer` can contain one of `inner`, at any depth.
bool can_contain(const metamodel::Metamodel& metamodel, std::span<const ClassId> outer,
                 std::span<const ClassId> inner) {
    std::vector<bool> seen(metamodel.features.size());
    std::vector<ClassId> open(outer.begin(), outer.end());
    while (!open.empty()) {
        const ClassId type = open.back();
        open.pop_back();
        for (const FeatureId id : metamodel.classes[type].features) {
            const metamodel::Feature& feature = metamodel.features[id];
            if (!feature.is_containment || seen[id]) {
                continue;
            }
            seen[id] = true;
            if (!feature.target || share_class(metamodel.classes[*feature.target].instances, inner)) {
                return true;
            }
            const std::vector<ClassId>& below = metamodel.classes[*feature.target].instances;
            open.insert(open.end(), below.begin(), below.end());
        }
    }
    return false;
}

}  // namespace

PatternBuilder::PatternBuilder(const draft::Rule& draft, std::vector<Node>& nodes, std::vector<bool> is_created,
                               const metamodel::Metamodel& metamodel, Diagnostics& diagnostics)
    : draft_(draft),
      nodes_(nodes),
      is_created_(std::move(is_created)),
      metamodel_(metamodel),
      diagnostics_(diagnostics),
      may_be_same_(nodes.size() * nodes.size()) {
    for (const draft::Link& link : draft.links) {
        if (link.kind == draft::Link::Kind::may_be_same || link.kind == draft::Link::Kind::same) {
            may_be_same_[(link.source * nodes.size()) + link.target] = true;
            may_be_same_[(link.target * nodes.size()) + link.source] = true;
        }
    }
}

void PatternBuilder::narrow(NodeId node, std::string_view feature, const Location& location) {
    ClassId& type = nodes_[node].type;
    if (nodes_[node].is_exact || is_created_[node] || feature.empty() || metamodel_.find_feature(type, feature)) {
        return;
    }
    const std::vector<FeatureId> below = features_below(metamodel_, type, feature);
    if (below.size() == 1 && metamodel_.is_a(metamodel_.features[below.front()].owner, type)) {
        const ClassId owner = metamodel_.features[below.front()].owner;
        diagnostics_.warning(location, fmt::format("{} has no {}", metamodel_.classes[type].name, in_quotes(feature)),
                             fmt::format("only objects of its subclass {} match", metamodel_.classes[owner].name));
        type = owner;
    }
}

void PatternBuilder::narrow_by_attributes(NodeId node) {
    for (const draft::Attribute& given : draft_.nodes[node].attributes) {
        const auto is_text = [](const draft::Piece& piece) {
            return piece.kind == draft::Piece::Kind::literal && !piece.text.empty();
        };
        if ((given.kind == draft::Attribute::Kind::set || std::ranges::any_of(given.term, is_text))) {
            narrow(node, given.name, given.location);
        }
    }
}

bool PatternBuilder::has_right_ends(const draft::Link& link) {
    const bool from_output = nodes_[link.source].is_output;
    const bool to_output = nodes_[link.target].is_output;
    std::string_view fault;
    if (link.kind == draft::Link::Kind::backward || link.kind == draft::Link::Kind::import) {
        fault = from_output || !to_output ? "this must lead from an input object to an output object" : "";
    } else if (from_output != to_output) {
        fault = "this joins an input object and an output object";
    } else if (link.kind == draft::Link::Kind::indirect && from_output) {
        fault = "indirect links are not supported in the output";
    }
    if (!fault.empty()) {
        diagnostics_.error(link.location, std::string(fault));
    }
    return fault.empty();
}

void PatternBuilder::check_kept(NodeId node, FeatureId feature, const Location& location) {
    const metamodel::Feature& declared = metamodel_.features[feature];
    if (!declared.is_kept && (declared.location || !nodes_[node].is_output)) {
        diagnostics_.warning(location,
                             fmt::format("{}.{} is {}", metamodel_.classes[declared.owner].name, declared.name,
                                         declared.location ? "derived or transient" : "not declared"),
                             nodes_[node].is_output ? "it is not saved" : "no input has anything there");
    }
}

void PatternBuilder::check_types(const Link& link, bool is_written) {
    const Node& target = nodes_[link.target];
    const std::string& source_name = metamodel_.classes[nodes_[link.source].type].name;
    const std::string& target_name = metamodel_.classes[target.type].name;
    const std::span<const ClassId> targets = classes_of(metamodel_, target);
    if (link.kind == Link::Kind::indirect) {
        if (!can_contain(metamodel_, classes_of(metamodel_, nodes_[link.source]), targets)) {
            diagnostics_.warning(link.location, "the types rule out this link",
                                 fmt::format("no {} can contain a {}", source_name, target_name));
        }
        return;
    }
    check_kept(link.source, link.reference, link.location);
    const metamodel::Feature& feature = metamodel_.features[link.reference];
    if (!feature.target || metamodel_.is_a(target.type, *feature.target)) {
        return;
    }
    const metamodel::Class& wanted = metamodel_.classes[*feature.target];
    const std::string hint =
        fmt::format("{}.{} leads to {}, not to {}", source_name, feature.name, wanted.name, target_name);
    const bool is_possible = !is_created_[link.target] && share_class(targets, wanted.instances);
    if (is_written && !is_possible) {
        diagnostics_.error(link.location, "the types rule out this link", hint);
    } else if (!is_possible) {
        diagnostics_.warning(link.location, "the types rule out this link", hint);
    } else if (is_written && !std::ranges::includes(wanted.instances, targets)) {
        diagnostics_.warning(link.location, "this may link to an object of the wrong class", hint);
    }
}

std::optional<Link> PatternBuilder::link(const draft::Link& given, bool is_written) {
    Link link{.source = given.source, .target = given.target, .location = given.location};
    if (given.kind == draft::Link::Kind::backward) {
        link.kind = Link::Kind::trace;
        return link;
    }
    if (given.kind == draft::Link::Kind::indirect) {
        link.kind = Link::Kind::indirect;
    } else if (const auto reference = find_feature(metamodel_, nodes_[given.source].type, given.reference, true,
                                                   given.location, diagnostics_)) {
        link.reference = *reference;
    } else {
        return std::nullopt;
    }
    check_types(link, is_written);
    return link;
}

std::optional<FeatureId> PatternBuilder::attribute(NodeId node, std::string_view name, const Location& location) {
    if (name.empty() && nodes_[node].is_output) {
        return tag;
    }
    if (name.empty()) {
        diagnostics_.error(location, "this attribute has no name", "only output objects have a tag");
        return std::nullopt;
    }
    const auto feature = find_feature(metamodel_, nodes_[node].type, name, false, location, diagnostics_);
    if (feature) {
        check_kept(node, *feature, location);
    }
    return feature;
}

void PatternBuilder::append_created(const draft::Piece& piece, Place place, Term& term) {
    for (const draft::Link& link : draft_.links) {
        if (link.kind == draft::Link::Kind::import && link.target == piece.node && !piece.text.empty() &&
            !nodes_[link.source].is_output) {
            append({{piece.kind, piece.text, link.source, piece.location}}, place, term);
            return;
        }
    }
    const auto assignments = std::views::reverse(draft_.nodes[piece.node].attributes);
    const auto last = std::ranges::find(assignments, piece.text, &draft::Attribute::name);
    if (last == assignments.end()) {
        return;
    }
    if (std::ranges::count(open_, &*last) > 0) {
        diagnostics_.error(piece.location, "this attribute is defined in terms of itself");
    } else if (open_.size() >= draft::max_term_depth) {
        diagnostics_.error(piece.location, fmt::format("this term is nested more than {} deep", draft::max_term_depth));
    } else {
        open_.push_back(&*last);
        append(last->term, place, term);
        open_.pop_back();
    }
}

void PatternBuilder::append(const draft::Term& given, Place place, Term& term) {
    using Kind = draft::Piece::Kind;
    for (const draft::Piece& piece : given) {
        ++pieces_;
        if (pieces_ > draft::max_term_pieces) {
            return;
        }
        if (piece.kind == Kind::literal && piece.text.find(sequencer_mark) != std::string::npos) {
            diagnostics_.error(piece.location, "a text cannot hold this control character");
        } else if (piece.kind == Kind::literal) {
            append_text(piece.text, term);
        } else if (piece.kind == Kind::class_name) {
            append_text(draft_.nodes[piece.node].type, term);
        } else if (piece.kind == Kind::sequencer && place == Place::assignment) {
            append_text({&sequencer_mark, 1}, term);
        } else if (piece.kind == Kind::sequencer) {
            diagnostics_.error(piece.location, "a sequencer is not supported in a condition");
        } else if (piece.kind == Kind::wildcard && place == Place::right) {
            term.push_back({.kind = Piece::Kind::wildcard});
        } else if (piece.kind == Kind::wildcard) {
            diagnostics_.error(piece.location,
                               place == Place::left ? "a wildcard is not supported on the left of a condition"
                                                    : "a wildcard is not supported in an assignment",
                               "it stands for any text where an attribute is compared");
        } else if (const auto feature = attribute(piece.node, piece.text, piece.location)) {
            if (piece.kind == Kind::type_name) {
                append_text(
                    *feature == tag ? metamodel::ValueType().java_name : metamodel_.features[*feature].type.java_name,
                    term);
            } else if (is_created_[piece.node]) {
                append_created(piece, place, term);
            } else {
                term.push_back({.kind = Piece::Kind::attribute, .node = piece.node, .attribute = *feature});
            }
        }
    }
}

Term PatternBuilder::term(const draft::Term& given, Place place) {
    Term term;
    pieces_ = 0;
    append(given, place, term);
    if (pieces_ > draft::max_term_pieces) {
        diagnostics_.error(given.front().location,
                           fmt::format("this term has more than {} pieces", draft::max_term_pieces));
    }
    return term;
}

void PatternBuilder::check_literal(FeatureId feature, const Term& value, bool is_input, const Location& location) {
    if (feature == tag || value.size() != 1 || value.front().kind != Piece::Kind::literal ||
        value.front().text.find(sequencer_mark) != std::string::npos) {
        return;
    }
    const std::string& text = value.front().text;
    const metamodel::ValueType& type = metamodel_.features[feature].type;
    const auto canonical = type.canonical(text);
    if (!canonical) {
        diagnostics_.warning(location, fmt::format("{} is no value of the type {}", in_quotes(text), type.name),
                             type.literals.empty() ? "" : "its values are " + listed(type.literals, "and"));
    } else if (is_input && *canonical != text) {
        diagnostics_.warning(location, fmt::format("no value of the type {} reads {}", type.name, in_quotes(text)),
                             fmt::format("values are compared as texts: write {}", in_quotes(*canonical)));
    }
}

Term PatternBuilder::assigned_term(const draft::Attribute& given, FeatureId feature) {
    Term value = term(given.term, Place::assignment);
    check_literal(feature, value, false, given.location);
    return value;
}

std::optional<Condition> PatternBuilder::condition(NodeId node, const draft::Attribute& given) {
    const auto feature = attribute(node, given.name, given.location);
    if (!feature) {
        return std::nullopt;
    }
    const Condition::Kind kind = given.kind == draft::Attribute::Kind::value ? Condition::Kind::equal
                                 : given.kind == draft::Attribute::Kind::set ? Condition::Kind::set
                                                                             : Condition::Kind::unset;
    Condition condition{kind,
                        {{.kind = Piece::Kind::attribute, .node = node, .attribute = *feature}},
                        term(given.term, Place::right),
                        given.location};
    check_literal(*feature, condition.right, !nodes_[node].is_output, given.location);
    if (kind == Condition::Kind::unset && *feature != tag && metamodel_.features[*feature].default_value) {
        diagnostics_.warning(given.location, fmt::format("{} is never unset", in_quotes(given.name)),
                             "it has the default " + in_quotes(*metamodel_.features[*feature].default_value));
    }
    return condition;
}

Condition PatternBuilder::condition(const draft::Relation& given) {
    Condition condition{given.is_equal ? Condition::Kind::equal : Condition::Kind::differ,
                        term(given.left, Place::left), term(given.right, Place::right), given.location};
    const auto check = [&](const Term& side, const Term& other) {
        if (side.size() == 1 && side.front().kind == Piece::Kind::attribute) {
            check_literal(side.front().attribute, other, !nodes_[side.front().node].is_output, given.location);
        }
    };
    check(condition.left, condition.right);
    check(condition.right, condition.left);
    return condition;
}

void PatternBuilder::keep_apart(NodeId first, NodeId second, Pattern& pattern) const {
    const Node& one = nodes_[first];
    const Node& other = nodes_[second];
    if (one.is_output == other.is_output && one.port == other.port && !may_be_same_[(first * nodes_.size()) + second] &&
        share_class(classes_of(metamodel_, one), classes_of(metamodel_, other))) {
        pattern.distinct.emplace_back(first, second);
    }
}

std::vector<NodeId> nodes_read(const Condition& condition) {
    std::vector<NodeId> nodes;
    for (const Term* side : {&condition.left, &condition.right}) {
        for (const Piece& piece : *side) {
            if (piece.kind == Piece::Kind::attribute) {
                nodes.push_back(piece.node);
            }
        }
    }
    return nodes;
}

}  // namespace lockstep::transform
