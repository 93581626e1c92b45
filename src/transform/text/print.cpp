#include "transform/text/print.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "transform/text/syntax.hpp"

namespace lockstep::transform {
namespace {

using metamodel::Metamodel;

std::string node_word(const Node& node) { return metamodel::as_word(node.name, syntax::contract_keywords); }

std::string joined_text(const Formula& formula, std::span<const Node> nodes, const Metamodel& metamodel) {
    const bool is_choice = formula.kind == Formula::Kind::any_of;
    std::vector<std::string> parts;
    parts.reserve(formula.parts.size());
    for (const Formula& part : formula.parts) {
        parts.push_back(to_text(part, nodes, metamodel));
    }
    if (parts.size() > 1) {
        return fmt::format("({})", fmt::join(parts, is_choice ? ") or (" : ") and ("));
    }
    return !parts.empty() ? parts[0] : is_choice ? "false" : "true";
}

}  // namespace

std::string to_text(const Term& term, std::span<const Node> nodes, const Metamodel& metamodel) {
    std::vector<std::string> pieces;
    for (const Piece& piece : term) {
        if (piece.kind == Piece::Kind::attribute) {
            pieces.push_back(fmt::format(
                "{}.{}", node_word(nodes[piece.node]),
                piece.attribute == tag ? "@tag" : metamodel::as_word(metamodel.features[piece.attribute].name)));
        } else if (piece.kind == Piece::Kind::wildcard) {
            pieces.emplace_back("*");
        } else if (!piece.text.empty()) {
            pieces.push_back(metamodel::as_string(piece.text));
        }
    }
    return pieces.empty() ? R"("")" : fmt::to_string(fmt::join(pieces, " + "));
}

std::vector<std::string> identities_in(const Pattern& pattern, std::span<const Node> nodes,
                                       const Metamodel& metamodel) {
    std::vector<std::string> items;
    const auto add = [&](NodeId a, std::string_view relation, NodeId b) {
        items.push_back(fmt::format("{} {} {}", node_word(nodes[a]), relation, node_word(nodes[b])));
    };
    std::set<std::pair<NodeId, NodeId>> settled;
    for (const auto& [a, b] : pattern.same) {
        add(b, "==", a);
        settled.insert(std::minmax(a, b));
    }
    for (const auto& [a, b] : pattern.distinct) {
        if (a == b || std::ranges::count(pattern.nodes, a) + std::ranges::count(pattern.nodes, b) < 2) {
            add(a, "!=", b);
        }
        settled.insert(std::minmax(a, b));
    }
    for (const NodeId a : pattern.nodes) {
        const std::vector<ClassId>& instances = metamodel.classes[nodes[a].type].instances;
        for (const NodeId b : pattern.nodes) {
            if (a < b && nodes[a].is_output == nodes[b].is_output && !settled.contains({a, b}) &&
                std::ranges::any_of(instances, [&](ClassId type) { return metamodel.is_a(type, nodes[b].type); })) {
                add(a, "may be", b);
            }
        }
    }
    return items;
}

std::string to_text(const Link& link, std::span<const Node> nodes, const Metamodel& metamodel) {
    const std::string source = node_word(nodes[link.source]);
    const std::string target = node_word(nodes[link.target]);
    if (link.kind == Link::Kind::direct) {
        return fmt::format("{} -{}-> {}", source, metamodel::as_word(metamodel.features[link.reference].name), target);
    }
    return link.kind == Link::Kind::trace ? target + " from " + source : source + " contains " + target;
}

std::string to_text(const Condition& condition, std::span<const Node> nodes, const Metamodel& metamodel) {
    const std::string left = to_text(condition.left, nodes, metamodel);
    if (condition.kind == Condition::Kind::set || condition.kind == Condition::Kind::unset) {
        return left + (condition.kind == Condition::Kind::set ? " is set" : " is unset");
    }
    return left + (condition.kind == Condition::Kind::equal ? " == " : " != ") +
           to_text(condition.right, nodes, metamodel);
}

std::string to_text(const Pattern& pattern, std::span<const Node> nodes, const Metamodel& metamodel) {
    std::vector<std::string> items;
    for (const NodeId id : pattern.nodes) {
        const Node& node = nodes[id];
        const bool has_trace = std::ranges::any_of(
            pattern.links, [&](const Link& link) { return link.kind == Link::Kind::trace && link.target == id; });
        items.push_back(fmt::format("{}{}: {}{}", node.is_output && !has_trace ? "output " : "", node_word(node),
                                    node.is_exact ? "exact " : "",
                                    metamodel::as_word(metamodel.classes[node.type].name, syntax::contract_keywords)));
    }
    for (const Link& link : pattern.links) {
        items.push_back(to_text(link, nodes, metamodel));
    }
    for (const Condition& condition : pattern.conditions) {
        items.push_back(to_text(condition, nodes, metamodel));
    }
    std::ranges::move(identities_in(pattern, nodes, metamodel), std::back_inserter(items));
    return fmt::to_string(fmt::join(items, ", "));
}

std::string to_text(const Formula& formula, std::span<const Node> nodes, const Metamodel& metamodel) {
    using Kind = Formula::Kind;
    if (formula.kind == Kind::rooted) {
        return "rooted in " + metamodel::as_word(metamodel.classes[formula.root].name, syntax::contract_keywords);
    }
    std::string body = joined_text(formula, nodes, metamodel);
    if (formula.kind == Kind::negation) {
        return formula.parts[0].kind == Kind::some && body.starts_with("exists ") ? "no" + body.substr(6)
                                                                                  : "not (" + body + ")";
    }
    const std::string pattern = to_text(formula.pattern, nodes, metamodel);
    if (pattern.empty()) {
        return body;
    }
    if (formula.kind == Kind::every) {
        return fmt::format("for all {} holds {}", pattern, body);
    }
    const bool is_atom =
        formula.pattern.nodes.empty() && formula.parts.empty() && pattern.find(", ") == std::string::npos;
    return fmt::format("{}{}{}",
                       is_atom                     ? ""
                       : formula.kind == Kind::one ? "exactly one "
                                                   : "exists ",
                       pattern, formula.parts.empty() ? "" : " where " + body);
}

}  // namespace lockstep::transform
