#include "transform/engine/constraints.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace lockstep::transform {
namespace {

void add_once(NodeList& list, NodeId node) {
    if (std::ranges::find(list, node) == list.end()) {
        list.push_back(node);
    }
}

NodeList nodes_in(const Term& term) {
    NodeList nodes;
    for (const Piece& piece : term) {
        if (piece.kind == Piece::Kind::attribute) {
            add_once(nodes, piece.node);
        }
    }
    return nodes;
}

bool may_coincide(std::pair<NodeId, NodeId> pair, const Scene& scene) {
    const metamodel::Metamodel& metamodel = *scene.index.run().transformation().metamodel;
    const ClassId one = scene.nodes[pair.first].type;
    const ClassId other = scene.nodes[pair.second].type;
    return one == other || std::ranges::any_of(metamodel.classes[one].instances,
                                               [&](ClassId type) { return metamodel.is_a(type, other); });
}

}  // namespace

Constraint::Constraint(const Link& link, std::span<const Condition> beside)
    : kind_(Kind::link), is_join_(true), reads_{link.source}, link_(&link), beside_(beside) {
    add_once(reads_, link.target);
}

Constraint::Constraint(const Condition& condition, bool wanted)
    : kind_(Kind::condition), reads_(nodes_in(condition.left)), condition_(&condition), wanted_(wanted) {
    for (const NodeId node : nodes_in(condition.right)) {
        add_once(reads_, node);
    }
    is_join_ = condition.kind == (wanted ? Condition::Kind::equal : Condition::Kind::differ) && reads_.size() > 1 &&
               std::ranges::count(condition.right, Piece::Kind::wildcard, &Piece::kind) == 0;
}

Constraint::Constraint(std::pair<NodeId, NodeId> pair, bool are_same)
    : kind_(are_same ? Kind::same : Kind::distinct), is_join_(are_same), reads_{pair.first} {
    add_once(reads_, pair.second);
}

Constraint::Constraint(NodeList reads, std::function<bool()> test)
    : kind_(Kind::test), reads_(std::move(reads)), test_(std::move(test)) {}

const Relation& Constraint::relation(Scene& scene, bool is_backward) {
    const Relation*& known = relations_[is_backward ? 1 : 0];
    if (known == nullptr) {
        const Node& target = scene.nodes[link_->target];
        known = link_->kind == Link::Kind::trace ? &scene.index.traces(target, is_backward)
                                                 : &scene.index.links(link_->reference, target.is_output, is_backward);
    }
    return *known;
}

bool Constraint::holds(Scene& scene) {
    if (kind_ == Kind::test) {
        return test_();
    }
    if (kind_ == Kind::condition) {
        return scene.terms().holds(*condition_) == wanted_;
    }
    const ObjectId first = scene.binding[reads_.front()];
    const ObjectId second = scene.binding[reads_.back()];
    if (kind_ != Kind::link) {
        return (first == second) == (kind_ == Kind::same);
    }
    if (link_->kind == Link::Kind::indirect) {
        return scene.index.forest().contains(first, second);
    }
    return relations_[1] != nullptr ? std::ranges::binary_search((*relations_[1])[second], first)
                                    : std::ranges::binary_search(relation(scene, false)[first], second);
}

std::optional<Choices> Constraint::choices(Scene& scene, NodeId node) {
    if (kind_ == Kind::condition) {
        return equals(scene, node);
    }
    if (reads_.size() == 1) {
        return std::nullopt;
    }
    const bool is_backward = node == reads_.front();
    const ObjectId& other = scene.binding[is_backward ? reads_.back() : reads_.front()];
    if (kind_ == Kind::same) {
        return Choices{.objects = {&other, 1}, .is_lasting = false};
    }
    if (link_->kind != Link::Kind::indirect) {
        return Choices{.objects = relation(scene, is_backward)[other]};
    }
    const Forest& forest = scene.index.forest();
    const Forest::Selection& members = selection(scene, node);
    if (is_backward) {
        Forest::ancestors(members, other, path_);
    }
    return Choices{.objects = is_backward ? path_ : forest.descendants(members, other),
                   .is_ascending = forest.is_in_order(),
                   .is_lasting = !is_backward};
}

/// The objects that pass the conditions on this node alone. In a deep tree, the others would be tried again and again.
const Forest::Selection& Constraint::selection(Scene& scene, NodeId node) {
    std::unique_ptr<Forest::Selection>& known = selections_[node == link_->source ? 0 : 1];
    if (!known) {
        const std::span<const ObjectId> extent = scene.index.extent(scene.nodes[node]);
        std::vector<ObjectId> objects(extent.begin(), extent.end());
        for (const Condition& condition : beside_) {
            if (Constraint(condition, true).reads() == NodeList{node}) {
                std::erase_if(objects, [&](ObjectId object) {
                    scene.index.tick();
                    scene.binding[node] = object;
                    return !scene.terms().holds(condition);
                });
            }
        }
        scene.binding[node] = unbound;
        known = std::make_unique<Forest::Selection>(scene.index.forest().select(objects));
    }
    return *known;
}

/// A hash join, if one side reads this node alone and the other does not read it.
std::optional<Choices> Constraint::equals(Scene& scene, NodeId node) {
    const bool is_left = nodes_in(condition_->left) == NodeList{node};
    const Term& own = is_left ? condition_->left : condition_->right;
    const Term& other = is_left ? condition_->right : condition_->left;
    if (nodes_in(own) != NodeList{node} || std::ranges::count(nodes_in(other), node) > 0) {
        return std::nullopt;
    }
    std::string buffer;
    const auto hash = [&](const Term& term) {
        return static_cast<std::uint32_t>(std::hash<std::string_view>()(scene.terms().text(term, buffer)));
    };
    std::unique_ptr<Relation>& table = hashes_[is_left ? 0 : 1];
    if (!table) {
        const std::span<const ObjectId> objects = scene.index.extent(scene.nodes[node]);
        std::vector<std::uint64_t> pairs;
        pairs.reserve(objects.size());
        for (const ObjectId object : objects) {
            scene.index.tick();
            scene.binding[node] = object;
            pairs.push_back(Relation::pair(hash(own), object));
        }
        scene.binding[node] = unbound;
        table = std::make_unique<Relation>(std::move(pairs));
    }
    return Choices{.objects = (*table)[hash(other)], .is_exact = false};
}

std::vector<Constraint> constraints_of(const Pattern& pattern, const Scene& scene) {
    std::vector<Constraint> all;
    all.reserve(pattern.same.size() + pattern.links.size() + pattern.conditions.size() + 2);
    for (const auto& pair : pattern.distinct) {
        if (may_coincide(pair, scene)) {
            all.emplace_back(pair, false);
        }
    }
    for (const auto& pair : pattern.same) {
        all.emplace_back(pair, true);
    }
    for (const Link& link : pattern.links) {
        all.emplace_back(link, pattern.conditions);
    }
    for (const Condition& condition : pattern.conditions) {
        all.emplace_back(condition, true);
    }
    return all;
}

void add_reads(const Pattern& pattern, const Scene& scene, NodeList& reads) {
    for (const Constraint& constraint : constraints_of(pattern, scene)) {
        for (const NodeId node : constraint.reads()) {
            add_once(reads, node);
        }
    }
}

void remove_reads(const Pattern& pattern, NodeList& reads) {
    const auto is_own = [&](NodeId node) { return std::ranges::count(pattern.nodes, node) > 0; };
    reads.erase(std::remove_if(reads.begin(), reads.end(), is_own), reads.end());
}

}  // namespace lockstep::transform
