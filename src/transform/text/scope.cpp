#include "transform/text/scope.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "transform/names.hpp"
#include "transform/resolve.hpp"
#include "transform/text/drafter.hpp"

namespace lockstep::transform {
namespace {

/// Hands on all that `from` has, and says whether none of it is an error.
bool passes(Diagnostics& from, Diagnostics& to) {
    const bool is_clean = !from.has_errors();
    for (const Diagnostic& each : from.take()) {
        if (each.severity == Severity::error) {
            to.error(each.location, each.message, each.hint);
        } else {
            to.warning(each.location, each.message, each.hint);
        }
    }
    return is_clean;
}

}  // namespace

void append_renumbered(const Pattern& from, const std::vector<NodeId>& ids, Pattern& to) {
    for (const NodeId node : from.nodes) {
        to.nodes.push_back(ids[node]);
    }
    for (Link link : from.links) {
        link.source = ids[link.source];
        link.target = ids[link.target];
        to.links.push_back(std::move(link));
    }
    for (Condition condition : from.conditions) {
        for (Term* term : {&condition.left, &condition.right}) {
            for (Piece& piece : *term) {
                piece.node = piece.kind == Piece::Kind::attribute ? ids[piece.node] : 0;
            }
        }
        to.conditions.push_back(std::move(condition));
    }
    for (const auto& [a, b] : from.distinct) {
        to.distinct.emplace_back(ids[a], ids[b]);
    }
    for (const auto& [a, b] : from.same) {
        to.same.emplace_back(ids[a], ids[b]);
    }
}

std::optional<bool> NodeScope::side_of(const syntax::Node& node, const syntax::Pattern& pattern) const {
    const draft::Node& declared = node.declared;
    if (node.is_output || is_traced(pattern, declared.name)) {
        return node.is_output.value_or(true);
    }
    const metamodel::Metamodel& metamodel = *transformation_.metamodel;
    const auto is_among = [&](const std::vector<metamodel::PackageId>& packages, Diagnostics& diagnostics) {
        return find_class(metamodel, packages, declared.package, declared.type, declared.location, diagnostics)
            .has_value();
    };
    Diagnostics unheard;
    std::vector<metamodel::PackageId> inputs = packages_of(transformation_, false);
    const std::vector<metamodel::PackageId> outputs = packages_of(transformation_, true);
    const bool is_input = is_among(inputs, unheard);
    if (is_input != is_among(outputs, unheard)) {
        return !is_input;
    }
    if (is_input) {
        diagnostics_.error(declared.location, "both the input and the output have a class " + in_quotes(declared.type),
                           "write 'input' or 'output' before the node's name");
    } else {
        inputs.insert(inputs.end(), outputs.begin(), outputs.end());
        is_among(inputs, diagnostics_);
    }
    return {};
}

/// Those of the first `outer` known nodes that the pattern speaks of.
std::vector<std::size_t> NodeScope::mentioned(const syntax::Pattern& written, std::size_t outer) const {
    std::set<std::string> names;
    for (const syntax::Link& link : written.links) {
        names.insert({link.source.text, link.target.text});
    }
    for (const syntax::Equation& equation : written.equations) {
        for (const syntax::Term* term : {&equation.left, &equation.right}) {
            for (const syntax::Piece& piece : *term) {
                if (piece.node) {
                    names.insert(piece.node->text);
                }
            }
        }
    }
    for (const syntax::Node& node : written.nodes) {
        names.insert(node.declared.name);  // so that a name which is taken gets reported
    }
    std::vector<std::size_t> result;
    for (std::size_t index = 0; index < outer; ++index) {
        if (names.contains(known_[index].node.declared.name)) {
            result.push_back(index);
        }
    }
    return result;
}

// The pattern is resolved as a part that also has the outer nodes which it speaks of.
Pattern NodeScope::enter(const syntax::Pattern& written, std::vector<Node>& nodes) {
    const std::size_t outer = known_.size();
    std::vector<std::size_t> members = mentioned(written, outer);
    bool is_sound = std::ranges::all_of(members, [&](std::size_t index) { return known_[index].id.has_value(); });
    for (const syntax::Node& node : written.nodes) {
        members.push_back(known_.size());
        known_.push_back({.node = node});
        known_.back().node.is_output = side_of(node, written);
        is_sound = is_sound && known_.back().node.is_output.has_value();
    }
    if (!is_sound) {
        return {};
    }
    Clause clause{.kind = Clause::Kind::quantifier,
                  .pattern = {.links = written.links, .equations = written.equations}};
    for (const std::size_t index : members) {
        clause.pattern.nodes.push_back(known_[index].node);
    }
    for (syntax::Link& link : clause.pattern.links) {
        link.is_difference = false;
    }
    Diagnostics local;
    draft::Rule rule{.models = {std::nullopt}};
    fill_draft({clause}, rule, local);
    const Part part = local.has_errors() ? Part{} : resolve_part(rule, transformation_, local);
    if (!passes(local, diagnostics_)) {
        return {};
    }

    const auto first_new = static_cast<NodeId>(nodes.size());
    std::vector<NodeId> ids;
    for (const std::size_t index : members) {
        if (index >= outer) {
            known_[index].id = nodes.size();
            nodes.push_back(part.nodes[ids.size()]);
        } else if (const ClassId needed = part.nodes[ids.size()].type;
                   !transformation_.metamodel->is_a(nodes[known_[index].id.value_or(0)].type, needed)) {
            diagnostics_.error(known_[index].node.declared.location,
                               "a later pattern uses a feature that this class lacks",
                               "give the node the class " + in_quotes(transformation_.metamodel->classes[needed].name));
        }
        ids.push_back(known_[index].id.value_or(0));
    }
    Pattern result;
    append_renumbered(part.pre, ids, result);
    append_renumbered(part.post, ids, result);
    std::erase_if(result.nodes, [&](NodeId node) { return node < first_new; });
    std::erase_if(result.distinct, [&](const auto& pair) { return std::min(pair.first, pair.second) < first_new; });
    for (std::size_t index = 0; index < written.links.size(); ++index) {
        if (written.links[index].is_difference) {
            result.distinct.emplace_back(ids[rule.links[index].source], ids[rule.links[index].target]);
        }
    }
    if (!part.pivots.empty()) {
        diagnostics_.error(written.equations.front().location, "only the nodes of a part have pivots",
                           "the class has no attribute 'pivot'");
    }
    return result;
}

}  // namespace lockstep::transform
