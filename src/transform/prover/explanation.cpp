#include "transform/prover/explanation.hpp"

#include <algorithm>
#include <set>

namespace lockstep::transform {
namespace {

/// The patterns that would have to occur for the formula to be as `wanted`.
void add_missing(const Formula& formula, bool wanted, std::vector<const Pattern*>& missing) {
    using enum Formula::Kind;
    if (wanted && (formula.kind == some || formula.kind == one)) {
        missing.push_back(&formula.pattern);
    }
    for (const Formula& part : formula.parts) {
        add_missing(part, wanted != (formula.kind == negation), missing);
    }
}

bool is_rival(const Rule& rule, const Node& source, const Node& target, const metamodel::Metamodel& metamodel) {
    const auto matches_source = [&](NodeId id) {
        const Node& node = rule.nodes[id];
        return !node.is_output && (metamodel.is_a(node.type, source.type) || metamodel.is_a(source.type, node.type));
    };
    // Siblings are alternatives if some reference takes either.
    const auto is_shared_parent = [&](ClassId parent) {
        return std::ranges::count(metamodel.classes[target.type].supertypes, parent) > 0 &&
               std::ranges::count(metamodel.features, parent, &metamodel::Feature::target) > 0;
    };
    const auto makes_sibling = [&](const Creation& creation) {
        const ClassId made = rule.nodes[creation.node].type;
        return !metamodel.is_a(made, target.type) &&
               std::ranges::any_of(metamodel.classes[made].supertypes, is_shared_parent);
    };
    return rule.creations.size() == 1 && makes_sibling(rule.creations[0]) &&
           std::ranges::any_of(rule.match.nodes, matches_source);
}

void add_rivals(const Pattern& pattern, const Contract& contract, const Transformation& transformation,
                std::set<RuleId>& rules) {
    for (const Link& link : pattern.links) {
        for (LayerId layer = 0; link.kind == Link::Kind::trace && layer < transformation.layers.size(); ++layer) {
            for (RuleId id{layer, 0}; id.index < transformation.layers[layer].rules.size(); ++id.index) {
                if (is_rival(rule_of(transformation, id), contract.nodes[link.source], contract.nodes[link.target],
                             *transformation.metamodel)) {
                    rules.insert(id);
                }
            }
        }
    }
}

}  // namespace

Explanation explain(const Contract& contract, const Proof& proof, const Run& run, const Breach& breach) {
    std::set<ObjectId> blamed;
    std::set<RuleId> bad;
    for (NodeId node = 0; node < contract.nodes.size(); ++node) {
        if (contract.nodes[node].is_output && breach.objects[node] != unbound) {
            blamed.insert(breach.objects[node]);
            bad.insert(run.firing(run.maker_of(breach.objects[node])).rule);
        }
    }
    for (const OutputLink& link : run.links()) {
        if (blamed.contains(link.source) && blamed.contains(link.target)) {
            bad.insert(run.firing(link.firing).rule);
        }
    }

    std::set<RuleId> good;
    std::vector<const Pattern*> missing;
    const std::vector<NodeId>& nodes = breach.failed->pattern.nodes;
    if (nodes.empty() || breach.objects[nodes[0]] == unbound) {
        add_missing(*breach.failed, !breach.is_negated, missing);
    }
    std::set<RuleId> rivals;
    for (const Pattern* const pattern : missing) {
        if (const auto makers = proof.makers.find(pattern); makers != proof.makers.end()) {
            good.insert(makers->second.begin(), makers->second.end());
        }
        add_rivals(*pattern, contract, run.transformation(), rivals);
    }
    std::ranges::set_difference(rivals, good, std::inserter(bad, bad.end()));

    std::set<RuleId> fired;
    for (std::size_t index = 0; index < run.firing_count(); ++index) {
        fired.insert(run.firing(index).rule);
    }
    Explanation explanation;
    for (const RuleId rule : good) {
        if (!bad.contains(rule)) {
            explanation.good.push_back({rule, fired.contains(rule)});
        }
    }
    for (const RuleId rule : bad) {
        explanation.bad.push_back({rule, fired.contains(rule)});
    }
    return explanation;
}

}  // namespace lockstep::transform
