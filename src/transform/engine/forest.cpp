#include "transform/engine/forest.hpp"

#include <algorithm>
#include <utility>

#include "transform/engine/relation.hpp"

namespace lockstep::transform {

Forest::Forest(const metamodel::Model& model) : parent_(model.size()), place_(model.size()), end_(model.size()) {
    const auto top = static_cast<ObjectId>(model.size());
    std::vector<std::uint64_t> pairs(top);
    for (ObjectId object = 0; object < top; ++object) {
        parent_[object] = model.container(object).value_or(unbound);
        pairs[object] = Relation::pair(std::min(parent_[object], top), object);
    }
    const Relation children(std::move(pairs));
    order_.reserve(top);
    std::vector<ObjectId> pending(children[top].rbegin(), children[top].rend());
    while (!pending.empty()) {
        const ObjectId object = pending.back();
        pending.pop_back();
        place_[object] = static_cast<std::uint32_t>(order_.size());
        is_in_order_ = is_in_order_ && place_[object] == object;
        order_.push_back(object);
        const std::span<const ObjectId> inner = children[object];
        pending.insert(pending.end(), inner.rbegin(), inner.rend());
    }
    for (auto end = static_cast<std::uint32_t>(order_.size()); end > 0; --end) {
        const ObjectId object = order_[end - 1];
        end_[object] = std::max(end_[object], end);
        if (parent_[object] != unbound) {
            end_[parent_[object]] = std::max(end_[parent_[object]], end_[object]);
        }
    }
}

Forest::Selection Forest::select(std::span<const ObjectId> objects) const {
    std::vector<bool> is_member(parent_.size());
    for (const ObjectId object : objects) {
        is_member[object] = true;
    }
    Selection selection{.above = std::vector(parent_.size(), unbound), .depth = std::vector(parent_.size(), 0U)};
    selection.members.reserve(objects.size());
    for (const ObjectId object : order_) {
        if (is_member[object]) {
            selection.members.push_back(object);
        }
        if (const ObjectId parent = parent_[object]; parent != unbound) {
            selection.above[object] = is_member[parent] ? parent : selection.above[parent];
            selection.depth[object] = selection.depth[parent] + (is_member[parent] ? 1 : 0);
        }
    }
    return selection;
}

std::span<const ObjectId> Forest::descendants(const Selection& selection, ObjectId object) const {
    const auto place = [&](ObjectId member) { return place_[member]; };
    const auto first = std::ranges::upper_bound(selection.members, place_[object], {}, place);
    return {first, std::ranges::lower_bound(first, selection.members.end(), end_[object], {}, place)};
}

void Forest::ancestors(const Selection& selection, ObjectId object, std::vector<ObjectId>& path) {
    path.resize(selection.depth[object], unbound);
    for (ObjectId outer = selection.above[object]; outer != unbound && path[selection.depth[outer]] != outer;
         outer = selection.above[outer]) {
        path[selection.depth[outer]] = outer;
    }
}

}  // namespace lockstep::transform
