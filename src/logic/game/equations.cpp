#include "logic/game/equations.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "base/budget.hpp"

namespace lockstep::logic {

Equations::Id Equations::add(Node node) {
    checkpoint();
    nodes_.push_back(std::move(node));
    return nodes_.size() - 1;
}

Equations::Id Equations::junction(bool universal, const std::vector<Id>& parts) {
    Node node{.kind = Kind::junction, .universal = universal};
    absl::flat_hash_set<Id> seen{constant(universal)};
    for (const Id part : parts) {
        if (part == constant(!universal)) {
            return part;
        }
        if (seen.insert(part).second) {
            node.parts.push_back(part);
        }
    }
    if (node.parts.size() < 2) {
        return node.parts.empty() ? constant(universal) : node.parts.front();
    }
    return add(std::move(node));
}

Equations::Id Equations::modality(bool universal, const Flags* labels, Id body) {
    if (body == constant(universal) || std::ranges::find(*labels, 1) == labels->end()) {
        return constant(universal);
    }
    return add({.kind = Kind::modality, .universal = universal, .set = labels, .parts = {body}});
}

Equations::Id Equations::body(Id fixpoint) {
    if (nodes_[fixpoint].parts.empty()) {
        define(fixpoint, definer(fixpoint));
    }
    return nodes_[fixpoint].parts.front();
}

}  // namespace lockstep::logic
