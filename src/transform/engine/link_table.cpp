#include "transform/engine/link_table.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace lockstep::transform {

LinkTable::LinkTable(const Run& run, Remarks& remarks)
    : run_(run), metamodel_(*run.transformation().metamodel), remarks_(remarks), containers_(run.size(), none) {
    entries_.reserve(run.links().size());
}

/// A link that the rule of `link` draws from this object's node to itself.
const Link* LinkTable::loop_at(const OutputLink& link, ObjectId object) const {
    const Firing firing = run_.firing(link.firing);
    for (const Link& written : rule_of(run_.transformation(), firing.rule).links) {
        if (written.source == written.target && firing.objects[written.source] == object) {
            return &written;
        }
    }
    return nullptr;
}

/// A single-valued containment that is filled starts a linked list, if the rule gives the new target a loop. This moves
/// the link to the list's end, and returns false if the target is in the list already.
bool LinkTable::extend_chain(Entry& entry) {
    const Slot slot(entry.source, entry.reference);
    const auto first = singles_.find(slot);
    const Link* const loop = loop_at(*entry.cause, entry.target);
    if (loop == nullptr || first == singles_.end() || !is_live(first->second)) {
        return true;
    }
    const ObjectId head = entries_[first->second].target;
    ObjectId& end = chain_ends_.try_emplace(slot, head).first->second;
    if (!metamodel_.is_a(run_.class_of(end), metamodel_.features[loop->reference].owner)) {
        return true;
    }
    if (entry.target == head || !chained_.emplace(entry.source, entry.reference, entry.target).second) {
        return false;
    }
    entry.source = std::exchange(end, entry.target);
    entry.reference = loop->reference;
    return true;
}

bool LinkTable::is_repeat(const Entry& entry) {
    const metamodel::Feature& feature = metamodel_.features[entry.reference];
    const auto is_same = [&](std::uint32_t other) {
        return is_live(other) && entries_[other].source == entry.source &&
               entries_[other].reference == entry.reference && entries_[other].target == entry.target;
    };
    if (feature.is_containment) {
        return is_same(containers_[entry.target]);
    }
    if (feature.upper == 1 || (feature.opposite && metamodel_.features[*feature.opposite].upper == 1)) {
        const auto known = singles_.find(feature.upper == 1 ? Slot(entry.source, entry.reference)
                                                            : Slot(entry.target, *feature.opposite));
        return known != singles_.end() && is_same(known->second);
    }
    if (!feature.is_unique && !feature.opposite) {
        return false;
    }
    std::uint32_t& known = listed_.try_emplace({entry.source, entry.reference, entry.target}, none).first->second;
    if (is_live(known)) {
        return true;
    }
    known = static_cast<std::uint32_t>(entries_.size());
    return false;
}

void LinkTable::fill(Slot slot, const Entry& entry) {
    std::uint32_t& known = singles_.try_emplace(slot, none).first->second;
    if (known < entries_.size() && entries_[known].is_live) {
        Entry& old = entries_[known];
        old.is_live = false;
        const bool is_list_end = old.source == old.target && entry.source != entry.cause->source &&
                                 loop_at(*entry.cause, entry.cause->target) != nullptr;
        const auto other_end = [&](const Entry& link) {
            return describe_created(run_, link.source == slot.first ? link.target : link.source);
        };
        if (old.is_own && !is_list_end) {
            remarks_.add(creation_of(run_, *entry.cause), "the last write wins, so the output depends on their order",
                         [&] {
                             return fmt::format(
                                 "{} holds one object in {}, and {} replaces {}", describe_created(run_, slot.first),
                                 in_quotes(metamodel_.features[slot.second].name), other_end(entry), other_end(old));
                         });
        }
    }
    known = static_cast<std::uint32_t>(entries_.size());
}

void LinkTable::contain(const Entry& entry) {
    const std::uint32_t known = std::exchange(containers_[entry.target], static_cast<std::uint32_t>(entries_.size()));
    if (!is_live(known)) {
        return;
    }
    Entry& old = entries_[known];
    old.is_live = false;
    const auto place = [&](const Entry& link) {
        return fmt::format("{} of {}", in_quotes(metamodel_.features[link.reference].name),
                           describe_created(run_, link.source));
    };
    if (old.is_own) {
        remarks_.add(creation_of(run_, *entry.cause),
                     "an object has one container; the last write wins, so the output depends on their order", [&] {
                         return fmt::format("{} moves from {} to {}", describe_created(run_, entry.target), place(old),
                                            place(entry));
                     });
    }
}

void LinkTable::write(const OutputLink& link, bool is_own) {
    Entry entry{link.source, link.reference, link.target, true, is_own, &link};
    if (const metamodel::Feature& written = metamodel_.features[link.reference];
        written.is_containment && written.upper == 1 && link.source != link.target && !extend_chain(entry)) {
        return;
    }
    if (const std::optional<FeatureId> back = metamodel_.features[entry.reference].opposite;
        back && !metamodel_.features[entry.reference].is_containment &&
        (metamodel_.features[*back].is_containment ||
         std::pair(*back, entry.target) < std::pair(entry.reference, entry.source))) {
        std::swap(entry.source, entry.target);
        entry.reference = *back;
    }
    const metamodel::Feature& feature = metamodel_.features[entry.reference];
    if (!feature.is_kept) {
        remarks_.add(creation_of(run_, link), "the reference is derived, transient or not in the metamodel",
                     [&] { return fmt::format("a link through {} is not saved", in_quotes(feature.name)); });
        return;
    }
    if (feature.is_containment && entry.source == entry.target) {
        if (loop_at(link, link.target) == nullptr) {
            remarks_.add(creation_of(run_, link), "this link is not saved",
                         [&] { return describe_created(run_, link.target) + " would contain itself"; });
        }
        return;
    }
    if (is_repeat(entry)) {
        return;
    }
    if (feature.is_containment) {
        contain(entry);
    } else if (feature.opposite && metamodel_.features[*feature.opposite].upper == 1) {
        fill({entry.target, *feature.opposite}, entry);
    }
    if (feature.upper == 1) {
        fill({entry.source, entry.reference}, entry);
    }
    entries_.push_back(entry);
}

void LinkTable::break_cycles() {
    std::vector<ObjectId> reached_from(run_.size(), unbound);
    for (ObjectId start = 0; start < run_.size(); ++start) {
        ObjectId object = start;
        for (; object != unbound && reached_from[object] == unbound; object = container(object)) {
            reached_from[object] = start;
        }
        if (object != unbound && reached_from[object] == start) {
            std::uint32_t newest = containers_[object];
            for (ObjectId outer = container(object); outer != object; outer = container(outer)) {
                newest = std::max(newest, containers_[outer]);
            }
            Entry& entry = entries_[newest];
            entry.is_live = false;
            remarks_.add(creation_of(run_, *entry.cause), "this link closes the cycle, and is not saved",
                         [&] { return describe_created(run_, entry.target) + " would contain itself"; });
        }
    }
}

}  // namespace lockstep::transform
