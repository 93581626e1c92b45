#include "transform/prover/path.hpp"

#include <algorithm>

namespace lockstep::transform::prover {
namespace {

/// Of two that are unified the older one stays, so that what is bound further out never depends on what is further in.
template <class Entry>
std::uint32_t root_of(const std::vector<Entry>& entries, std::uint32_t index) {
    while (entries[index].merged_into != index) {
        index = entries[index].merged_into;
    }
    return index;
}

}  // namespace

Variable Path::variable(Variable any) const { return root_of(variables_, any); }
Path::ObjectRef Path::object(ObjectRef any) const { return root_of(objects_, any); }
Path::FiringRef Path::representative(FiringRef any) const { return root_of(firings_, any); }

std::uint32_t Path::at(Frame frame, NodeId node) const {
    const std::uint32_t slot = slots_[frame.first_slot + node];
    return (*frame.nodes)[node].is_output ? object(slot) : variable(slot);
}

Variable Path::original(const Origin& origin) const {
    return origin.inner ? variable(*origin.inner) : at(firing(origin.firing).frame, *origin.creation->copy_of);
}

Variable Path::add_variable(Sort sort) {
    variables_.push_back({static_cast<Variable>(variables_.size()), sort});
    return variables_.back().merged_into;
}

Path::ObjectRef Path::add_object(Sort sort, std::optional<Origin> origin) {
    objects_.push_back({static_cast<ObjectRef>(objects_.size()), sort, origin});
    return objects_.back().merged_into;
}

Path::Frame Path::add_frame(const std::vector<Node>& nodes, bool is_rule) {
    const Frame frame{&nodes, static_cast<std::uint32_t>(slots_.size()), is_rule};
    slots_.resize(slots_.size() + nodes.size());
    return frame;
}

Path::Frame Path::copy_frame(Frame frame) {
    const Frame copy = add_frame(*frame.nodes, frame.is_rule);
    std::copy_n(slots_.begin() + frame.first_slot, frame.nodes->size(), slots_.begin() + copy.first_slot);
    return copy;
}

bool Path::open(const Pattern& pattern, Frame frame, std::optional<FiringRef> firing) {
    const std::vector<Node>& nodes = *frame.nodes;
    for (const NodeId node : pattern.nodes) {
        const Sort sort = vocabulary_->sort_of(nodes[node]);
        if (sort == empty_sort) {
            return false;
        }
        slots_[frame.first_slot + node] = nodes[node].is_output ? add_object(sort, std::nullopt) : add_variable(sort);
        if (nodes[node].is_output) {
            goals.push_back({Goal::Kind::seen, frame, node});
        }
    }
    for (const Link& link : pattern.links) {
        if (link.kind == Link::Kind::trace || nodes[link.source].is_output) {
            goals.push_back({link.kind == Link::Kind::trace ? Goal::Kind::trace : Goal::Kind::link, frame, link.target,
                             nullptr, &link});
        } else if (link.kind == Link::Kind::direct) {
            const std::vector<Sort>& ends = vocabulary_->signature(link.reference);
            if (!narrow(at(frame, link.source), ends[0]) || !narrow(at(frame, link.target), ends[1])) {
                return false;
            }
        }
    }
    for (const Condition& condition : pattern.conditions) {
        for (const Piece& piece : condition.left) {
            if (piece.kind == Piece::Kind::attribute && nodes[piece.node].is_output) {
                goals.push_back({Goal::Kind::condition, frame, piece.node, &condition});
            }
        }
    }
    uses.push_back({&pattern, frame, firing});
    return std::ranges::all_of(pattern.same,
                               [&](const auto& pair) { return unify_nodes(frame, pair.first, frame, pair.second); });
}

std::optional<Path::FiringRef> Path::fire(RuleId rule) {
    const Rule& fired = rule_of(vocabulary_->transformation(), rule);
    const FiringRef firing = firings_.size();
    firings_.push_back({rule, add_frame(fired.nodes, true), firing});
    return open(fired.match, firings_.back().frame, firing) ? std::optional(firing) : std::nullopt;
}

Path::ObjectRef Path::add_created(FiringRef firing, const Creation& creation, bool is_inner) {
    Origin origin{firing, &creation};
    const Frame frame = this->firing(firing).frame;
    if (!creation.copy_of) {
        return add_object(vocabulary_->sort_of(std::vector{(*frame.nodes)[creation.node].type}), origin);
    }
    if (is_inner) {
        origin.inner = add_variable(vocabulary_->anything());
        facts.push_back(related(vocabulary_->encloses(), {at(frame, *creation.copy_of), *origin.inner}));
    }
    return add_object(variable_sort(original(origin)), origin);
}

bool Path::narrow(Variable any, Sort sort) {
    Sort& narrowed = variables_[variable(any)].sort;
    narrowed = vocabulary_->meet(narrowed, sort);
    return narrowed != empty_sort;
}

bool Path::unify_variables(Variable left, Variable right) {
    const auto [older, newer] = std::minmax({variable(left), variable(right)});
    variables_[newer].merged_into = older;
    return narrow(older, variables_[newer].sort);
}

bool Path::unify_objects(ObjectRef left, ObjectRef right) {
    const auto [older, newer] = std::minmax({object(left), object(right)});
    if (older == newer) {
        return true;
    }
    ObjectEntry& kept = objects_[older];
    const std::optional<Origin> other = objects_[newer].origin;
    objects_[newer].merged_into = older;
    kept.sort = vocabulary_->meet(kept.sort, objects_[newer].sort);
    if (!kept.origin) {
        kept.origin = other;
    } else if (other && !(kept.origin->creation == other->creation &&
                          kept.origin->inner.has_value() == other->inner.has_value() &&
                          (!other->inner || unify_variables(*kept.origin->inner, *other->inner)) &&
                          unify_firings(kept.origin->firing, other->firing))) {
        return false;
    }
    return kept.sort != empty_sort &&
           (!kept.origin || !kept.origin->creation->copy_of || narrow(original(*kept.origin), kept.sort));
}

bool Path::unify_nodes(Frame left, NodeId left_node, Frame right, NodeId right_node) {
    return (*left.nodes)[left_node].is_output ? unify_objects(at(left, left_node), at(right, right_node))
                                              : unify_variables(at(left, left_node), at(right, right_node));
}

bool Path::unify_firings(FiringRef left, FiringRef right) {
    const auto [older, newer] = std::minmax({representative(left), representative(right)});
    firings_[newer].merged_into = older;
    const Firing kept = firings_[older];
    const Frame other = firings_[newer].frame;
    return std::ranges::all_of(rule_of(vocabulary_->transformation(), kept.rule).match.nodes,
                               [&](NodeId node) { return unify_nodes(kept.frame, node, other, node); });
}

bool Path::equality(bool is_output, std::uint32_t left, std::uint32_t right, Pairs& pairs, bool& is_complete) const {
    if (left == right) {
        return true;
    }
    if (!is_output) {
        pairs.emplace_back(left, right);
        return vocabulary_->meet(variable_sort(left), variable_sort(right)) != empty_sort;
    }
    const std::optional<Origin>& one = origin(left);
    const std::optional<Origin>& other = origin(right);
    if (!one || !other) {
        is_complete = false;
        return true;
    }
    if (one->creation != other->creation || one->inner.has_value() != other->inner.has_value() ||
        (one->inner && !equality(false, original(*one), original(*other), pairs, is_complete))) {
        return false;
    }
    // The other nodes of a firing decide its witnesses.
    const Firing& first = firing(one->firing);
    const Rule& rule = rule_of(vocabulary_->transformation(), first.rule);
    return std::ranges::all_of(rule.match.nodes, [&](NodeId node) {
        return std::ranges::count(rule.witnesses, node) > 0 ||
               equality(rule.nodes[node].is_output, at(first.frame, node), at(firing(other->firing).frame, node), pairs,
                        is_complete);
    });
}

}  // namespace lockstep::transform::prover
