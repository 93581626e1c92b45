#include "transform/engine/search.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace lockstep::transform {

Search::Search(Scene& scene, const Pattern& pattern, std::vector<Constraint> more)
    : scene_(scene), constraints_(constraints_of(pattern, scene)), slot_of_(scene.nodes.size(), none) {
    std::ranges::move(more, std::back_inserter(constraints_));
    slots_.reserve(pattern.nodes.size());
    for (const NodeId id : pattern.nodes) {
        const Node& node = scene.nodes[id];
        slot_of_[id] = static_cast<std::uint32_t>(slots_.size());
        Slot& slot = slots_.emplace_back();
        slot.node = id;
        slot.bit = Mask{1} << std::min(slot_of_[id], 63U);
        if (!node.is_output || scene.sees_all_layers) {
            slot.extent = scene.index.extent(node);
        } else if (node.seen_in) {
            slot.extent = scene.index.extent(node);
            slot.layers = scene.index.layers_in(*node.seen_in);
        }
        slot.domain.choices.objects = slot.extent;
    }
    masks_.resize(constraints_.size());
    for (std::uint32_t i = 0; i < constraints_.size(); ++i) {
        for (const NodeId node : constraints_[i].reads()) {
            masks_[i] |= slot_of_[node] == none ? elsewhere : slots_[slot_of_[node]].bit;
        }
        for (const NodeId node : constraints_[i].reads()) {
            if (slot_of_[node] != none) {
                slots_[slot_of_[node]].constraints.push_back(i);
                slots_[slot_of_[node]].neighbours |= constraints_[i].is_join() ? masks_[i] : 0;
            }
        }
    }
}

bool Search::each(Visitor visit) {
    keys_ = ~Mask{0};
    for (Slot& slot : slots_) {
        slot.is_key = true;
    }
    return start(visit);
}

void Search::each_by(std::span<const NodeId> keys, Visitor visit) {
    keys_ = elsewhere;
    for (Slot& slot : slots_) {
        slot.is_key = std::ranges::find(keys, slot.node) != keys.end();
        keys_ |= slot.is_key ? slot.bit : 0;
    }
    start(visit);
}

ObjectId Search::least(NodeId node) {
    goal_ = &slots_[slot_of_[node]];
    limit_ = unbound;
    each_by({&node, 1}, [&] {
        limit_ = scene_.binding[node];
        return true;
    });
    goal_ = nullptr;
    return limit_;
}

bool Search::start(Visitor visit) {
    visit_ = &visit;
    is_stopped_ = false;
    bool is_possible = std::ranges::none_of(slots_, [](const Slot& slot) { return slot.extent.empty(); });
    for (std::uint32_t i = 0; is_possible && i < constraints_.size(); ++i) {
        is_possible = propagate(i);
    }
    if (is_possible) {
        descend();
    }
    undo(0);
    visit_ = nullptr;
    return !is_stopped_;
}

bool Search::admits(const Slot& slot, ObjectId object) const {
    return object >= slot.extent.front() && object <= slot.extent.back() &&
           scene_.index.has_class(scene_.nodes[slot.node], object) &&
           (slot.layers.empty() || slot.layers[scene_.index.run().layer_of(object)] != 0);
}

/// Checks it if all its nodes are bound, and narrows the last if one is left. Returns false at a dead end.
bool Search::propagate(std::uint32_t constraint) {
    Constraint& demand = constraints_[constraint];
    NodeId open = none;
    for (const NodeId node : demand.reads()) {
        if (scene_.binding[node] == unbound) {
            if (open != none || !demand.is_join()) {
                return true;
            }
            open = node;
        }
    }
    if (open == none) {
        dead_end_ = masks_[constraint];
        return demand.holds(scene_);
    }
    const std::optional<Choices> choices = demand.choices(scene_, open);
    if (choices) {
        Slot& slot = slots_[slot_of_[open]];
        trail_.emplace_back(&slot, slot.domain);
        if (choices->objects.size() <= slot.domain.choices.objects.size()) {
            slot.domain = {*choices, constraint};
        }
        slot.domain.is_joined = true;
        dead_end_ = masks_[constraint] & (~slot.bit | elsewhere);
    }
    return !choices || !choices->objects.empty();
}

void Search::undo(std::size_t mark) {
    for (; trail_.size() > mark; trail_.pop_back()) {
        trail_.back().first->domain = trail_.back().second;
    }
}

std::size_t Search::size_of(const Slot& slot) const {
    const Choices& choices = slot.domain.choices;
    return &slot == goal_ && choices.is_ascending
               ? std::ranges::lower_bound(choices.objects, limit_) - choices.objects.begin()
               : choices.objects.size();
}

/// While keys are open, another node comes first only if it leads from a bound node towards one of them.
Search::Slot* Search::choose() {
    Mask open = 0;
    Mask useful = 0;
    for (Slot& slot : slots_) {
        if (!is_bound(slot)) {
            if (slot.domain.choices.objects.size() <= 1) {
                return &slot;
            }
            open |= slot.bit;
            useful |= slot.is_key ? slot.bit : 0;
        }
    }
    const bool has_keys = useful != 0;
    for (Mask before = 0; useful != before && useful != open;) {
        before = useful;
        for (const Slot& slot : slots_) {
            useful |= (slot.bit & useful) != 0 ? slot.neighbours & open : 0;
        }
    }
    Slot* best = nullptr;
    std::pair<double, std::size_t> best_rank;
    for (Slot& slot : slots_) {
        if (!is_bound(slot) && (slot.is_key || !has_keys || (slot.domain.is_joined && (slot.bit & useful) != 0))) {
            const std::size_t size = slot.domain.choices.objects.size();
            const double share = static_cast<double>(size) / static_cast<double>(slot.extent.size());
            const std::pair rank(slot.domain.is_joined ? share : 2, size);
            if (best == nullptr || rank < best_rank) {
                best = &slot;
                best_rank = rank;
            }
        }
    }
    return best;
}

Search::Mask Search::descend() {
    if (Slot* const slot = choose()) {
        return branch(*slot);
    }
    ++found_;
    is_stopped_ = !(*visit_)();
    return keys_;
}

Search::Mask Search::attempt(Slot& slot, ObjectId object) {
    scene_.index.tick();
    if (!admits(slot, object)) {
        return slot.bit;
    }
    const std::size_t mark = trail_.size();
    scene_.binding[slot.node] = object;
    const bool fits = std::ranges::all_of(slot.constraints, [&](std::uint32_t constraint) {
        return (constraint == slot.domain.origin && slot.domain.choices.is_exact) || propagate(constraint);
    });
    const Mask conflict = fits ? descend() : dead_end_;
    scene_.binding[slot.node] = unbound;
    undo(mark);
    return conflict;
}

Search::Mask Search::branch(Slot& slot) {
    constexpr std::size_t short_list = 3;  // not worth remembering
    const Choices choices = slot.domain.choices;
    const std::span<const ObjectId> objects = choices.objects;
    const bool remembers = choices.is_lasting && objects.size() > short_list && slot.bit != elsewhere;
    const std::tuple name(slot.node, objects.data(), objects.size());
    const auto known = remembers ? survivors_.find(name) : survivors_.end();
    Survivors* survivors = known == survivors_.end() ? nullptr : &known->second;
    const std::size_t kept = survivors != nullptr ? survivors->objects.size() : 0;
    const std::size_t tried = survivors != nullptr ? survivors->tried : 0;
    const std::size_t count = kept + objects.size() - tried;

    Mask conflicts = slot.domain.origin == none ? 0 : masks_[slot.domain.origin];
    for (std::size_t turn = 0; turn < count; ++turn) {
        const std::size_t place = tried + turn - kept;
        const ObjectId object = survivors != nullptr && turn < kept ? survivors->objects[turn] : objects[place];
        if (&slot == goal_ && object >= limit_) {
            conflicts = ~Mask{0};
            if (choices.is_ascending) {
                break;
            }
            if (survivors != nullptr && turn >= kept) {
                survivors->objects.push_back(object);
                ++survivors->tried;
            }
            continue;
        }
        const std::size_t found_before = found_;
        const Mask conflict = attempt(slot, object);
        if (is_stopped_ || (conflict & slot.bit) == 0) {
            return conflict;
        }
        conflicts |= found_ == found_before ? conflict : ~Mask{0};
        if (remembers && turn >= kept) {
            if (survivors == nullptr && conflict == slot.bit) {
                survivors = &survivors_[name];
                survivors->objects.assign(objects.data(), objects.data() + place);
            } else if (survivors != nullptr && conflict != slot.bit) {
                survivors->objects.push_back(object);
            }
            if (survivors != nullptr) {
                survivors->tried = place + 1;
            }
        }
        // It may now be less work to try the few objects that would still be better.
        if (found_ != found_before && goal_ != nullptr && goal_ != &slot && !is_bound(*goal_) &&
            size_of(*goal_) < count - turn - 1) {
            branch(*goal_);
            break;
        }
    }
    return conflicts == ~Mask{0} ? conflicts : conflicts & (~slot.bit | elsewhere);
}

}  // namespace lockstep::transform
