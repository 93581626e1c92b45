#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "transform/names.hpp"
#include "transform/pattern_builder.hpp"
#include "transform/resolve.hpp"

namespace lockstep::transform {
namespace {

/// False if a class is unknown.
bool add_part_nodes(const draft::Rule& draft, const Transformation& transformation, Part& part,
                    Diagnostics& diagnostics) {
    const metamodel::Metamodel& metamodel = *transformation.metamodel;
    const std::vector<metamodel::PackageId> inputs = packages_of(transformation, false);
    const std::vector<metamodel::PackageId> outputs = packages_of(transformation, true);
    for (const draft::Node& given : draft.nodes) {
        const bool is_output = given.kind == draft::Node::Kind::apply;
        const auto type =
            find_class(metamodel, is_output ? outputs : inputs, given.package, given.type, given.location, diagnostics);
        if (!type) {
            continue;
        }
        Node node{given.name, *type, given.is_exact, is_output, 0, std::nullopt, given.location};
        if (!is_output) {
            const auto has_class = [&](const Port& port) {
                return std::ranges::count(port.packages, metamodel.classes[*type].package) > 0;
            };
            node.port = static_cast<PortId>(std::ranges::find_if(transformation.ports, has_class) -
                                            transformation.ports.begin());
            if (std::ranges::count_if(transformation.ports, has_class) > 1) {
                diagnostics.warning(given.location, fmt::format("several inputs have the class {}", given.type),
                                    fmt::format("this takes only the objects of the first, {}",
                                                in_quotes(transformation.ports[node.port].name)));
            }
        }
        (is_output ? part.post : part.pre).nodes.push_back(static_cast<NodeId>(part.nodes.size()));
        part.nodes.push_back(std::move(node));
    }
    return part.nodes.size() == draft.nodes.size();
}

void add_part_link(const draft::Link& given, PatternBuilder& builder, Part& part, Diagnostics& diagnostics) {
    Pattern& pattern = part.nodes[given.target].is_output ? part.post : part.pre;
    if (given.is_negative || given.kind == draft::Link::Kind::import) {
        diagnostics.error(given.location, "this kind of link is not supported in a part");
    } else if (given.kind == draft::Link::Kind::may_be_same || !builder.has_right_ends(given)) {
        return;
    } else if (given.kind == draft::Link::Kind::same) {
        pattern.same.emplace_back(given.source, given.target);
    } else if (const auto link = builder.link(given)) {
        pattern.links.push_back(*link);
    }
}

/// For each node, the first of those that links make the same as it.
std::vector<NodeId> first_of_same(const Part& part) {
    std::vector<NodeId> first(part.nodes.size());
    for (NodeId node = 0; node < first.size(); ++node) {
        first[node] = node;
    }
    for (const Pattern* pattern : {&part.pre, &part.post}) {
        for (const auto& [one, other] : pattern->same) {
            const auto [low, high] = std::minmax({first[one], first[other]});
            std::ranges::replace(first, high, low);
        }
    }
    return first;
}

}  // namespace

Part resolve_part(const draft::Rule& draft, const Transformation& transformation, Diagnostics& diagnostics) {
    const metamodel::Metamodel& metamodel = *transformation.metamodel;
    Part part{.name = draft.name, .location = draft.location};
    if (!add_part_nodes(draft, transformation, part, diagnostics)) {
        return {.name = draft.name, .location = draft.location};
    }
    PatternBuilder builder(draft, part.nodes, std::vector<bool>(part.nodes.size()), metamodel, diagnostics);
    const auto add_condition = [&](Condition condition) {
        const bool is_post =
            std::ranges::any_of(nodes_read(condition), [&](NodeId node) { return part.nodes[node].is_output; });
        (is_post ? part.post : part.pre).conditions.push_back(std::move(condition));
    };
    for (NodeId node = 0; node < part.nodes.size(); ++node) {
        for (const std::string& pivot : draft.nodes[node].pivots) {
            part.pivots.emplace_back(pivot, node);
        }
        for (const draft::Attribute& given : draft.nodes[node].attributes) {
            if (given.name == "pivot" && !metamodel.find_feature(part.nodes[node].type, given.name)) {
                if (given.term.size() == 1 && given.term.front().kind == draft::Piece::Kind::literal) {
                    part.pivots.emplace_back(given.term.front().text, node);
                } else {
                    diagnostics.error(given.location, "the name of a pivot must be a literal");
                }
            } else if (auto condition = builder.condition(node, given)) {
                add_condition(std::move(*condition));
            }
        }
    }
    for (const draft::Link& link : draft.links) {
        add_part_link(link, builder, part, diagnostics);
    }
    for (const draft::Relation& relation : draft.relations) {
        add_condition(builder.condition(relation));
    }
    const std::vector<NodeId> first = first_of_same(part);
    for (NodeId node = 0; node < part.nodes.size(); ++node) {
        for (NodeId other = 0; other < node; ++other) {
            if (first[other] != first[node]) {
                builder.keep_apart(other, node, part.nodes[node].is_output ? part.post : part.pre);
            }
        }
    }
    return part;
}

}  // namespace lockstep::transform
