#include "notations/machine/lower/events.hpp"

#include <algorithm>
#include <map>

#include "base/budget.hpp"
#include "data/terms.hpp"

namespace lockstep::machine::lowering {

using data::both;
using data::is_false;
using data::is_true;
using data::negated;

EventCode::EventCode(const Chart& chart) {
    std::map<const data::Type*, std::vector<std::size_t>> of_type;
    for (const Event& event : chart.events) {
        std::vector<std::size_t>& places = places_.emplace_back();
        std::map<const data::Type*, std::size_t> used;
        for (const data::TypePtr& datum : event.data) {
            for (const data::TypePtr& type : data::cell_types(datum)) {
                std::vector<std::size_t>& all = of_type[type.get()];
                if (used[type.get()] == all.size()) {
                    all.push_back(pool_.size());
                    pool_.push_back(type);
                }
                places.push_back(all[used[type.get()]++]);
            }
        }
    }
}

Item EventCode::nothing() const {
    Item item{data::truth(false), data::number(0), Flat(pool_.size())};
    std::ranges::transform(pool_, item.pool.begin(),
                           [](const data::TypePtr& type) { return data::constant(type, type->blank()); });
    return item;
}

Item EventCode::item(Expr present, EventId event, const Flat& data) const {
    Item item{std::move(present), data::number(static_cast<data::Value>(event) + 1), nothing().pool};
    for (std::size_t i = 0; i < data.size(); ++i) {
        item.pool[places_[event][i]] = data[i];
    }
    return item;
}

Flat EventCode::data_of(const Item& item, EventId event) const {
    Flat data(places_[event].size());
    std::ranges::transform(places_[event], data.begin(), [&](std::size_t place) { return item.pool[place]; });
    return data;
}

/// Of two items that are packed, or present when they are chosen.
Item EventAlgebra::chosen(const Expr& condition, const Item& then, const Item& otherwise) const {
    Item item{.tag = share_(data::choice(condition, then.tag, otherwise.tag)), .pool = Flat(then.pool.size())};
    item.present = negated(data::equals(item.tag, 0));
    for (std::size_t i = 0; i < item.pool.size(); ++i) {
        item.pool[i] = share_(data::choice(condition, then.pool[i], otherwise.pool[i]));
    }
    return item;
}

Events EventAlgebra::as_set(const Events& events) const {
    std::map<EventId, std::vector<Item>> occurrences;
    for (const Item& item : events.items) {
        const std::optional<EventId> known = item.event();
        for (EventId event = known.value_or(0); event < (known ? *known + 1 : code_.events()); ++event) {
            checkpoint();
            if (Expr is_it = both(item.present, data::equals(item.tag, static_cast<data::Value>(event) + 1));
                !is_false(is_it)) {
                occurrences[event].push_back(code_.item(std::move(is_it), event, code_.data_of(item, event)));
            }
        }
    }
    Events set{.most_loose = events.most()};
    for (const auto& [event, all] : occurrences) {
        Item merged = all.front();
        std::vector<Expr> present{merged.present};
        for (const Item& later : std::span(all).subspan(1)) {
            present.push_back(later.present);
            merged = chosen(later.present, later, merged);
        }
        merged.present = share_(data::any_of(std::move(present)));
        set.items.push_back(std::move(merged));
    }
    return set;
}

void EventAlgebra::push(std::vector<Item>& queue, const Item& item, std::size_t most) const {
    if (is_false(item.present)) {
        return;
    }
    if (queue.size() < most) {
        queue.push_back(code_.nothing());
    }
    for (std::size_t end = queue.size(); end > 0 && !is_true(queue[end - 1].present); --end) {
        const std::size_t i = end - 1;
        const Expr is_next = share_(
            data::all_of({item.present, negated(queue[i].present), i > 0 ? queue[i - 1].present : data::truth(true)}));
        queue[i] = chosen(is_next, item, queue[i]);
    }
}

Events EventAlgebra::pack(Events events, std::size_t most) const {
    const std::size_t loose = events.most() - events.packed;
    std::vector<Item> rest(events.items.begin() + events.packed, events.items.end());
    if (events.packed > 0 && loose < rest.size()) {  // many items of which few are present are cheaper to pack alone
        rest = pack({std::move(rest), 0, loose}, most).items;
    }
    most = std::min(most, events.most());
    events.items.resize(std::min(events.packed, most));
    for (const Item& item : rest) {
        push(events.items, item, most);
    }
    while (!events.items.empty() && is_false(events.items.back().present)) {
        events.items.pop_back();
    }
    events.packed = events.items.size();
    return events;
}

Events EventAlgebra::append(Events first, const Events& second) {
    if (first.items.empty()) {
        return second;
    }
    first.most_loose = first.most() - first.packed + second.most();
    first.items.insert(first.items.end(), second.items.begin(), second.items.end());
    return first;
}

Events EventAlgebra::tail(Events events) const {
    events = pack(std::move(events));
    if (!events.items.empty()) {
        events.items.erase(events.items.begin());
        --events.packed;
    }
    return events;
}

Events EventAlgebra::choice(const Expr& condition, Events then, Events otherwise) const {
    if (condition.op == data::Op::constant) {
        return is_true(condition) ? then : otherwise;
    }
    const Expr holds = share_(condition);
    const std::size_t most = std::max(then.most(), otherwise.most());
    if (then.packed + otherwise.packed == 0) {
        std::ranges::for_each(then.items, [&](Item& item) { item.present = share_(both(holds, item.present)); });
        for (Item& item : otherwise.items) {
            item.present = share_(both(negated(holds), item.present));
            then.items.push_back(std::move(item));
        }
        return {std::move(then.items), 0, most};
    }
    then = pack(std::move(then));
    otherwise = pack(std::move(otherwise));
    then.packed = std::max(then.packed, otherwise.packed);
    then.items.resize(then.packed, code_.nothing());
    otherwise.items.resize(then.packed, code_.nothing());
    for (std::size_t i = 0; i < then.packed; ++i) {
        then.items[i] = chosen(holds, then.items[i], otherwise.items[i]);
    }
    return then;
}

Events EventAlgebra::filter(Events events, const Events& other, bool keeps) const {
    Events kept{.most_loose = events.most()};
    for (Item& item : events.items) {
        Expr is_in = contains(other, item.tag);
        item.present = both(std::move(item.present), keeps ? std::move(is_in) : negated(std::move(is_in)));
        if (!is_false(item.present)) {
            item.present = share_(std::move(item.present));
            kept.items.push_back(std::move(item));
        }
    }
    return kept;
}

Expr EventAlgebra::contains(const Events& events, const Expr& tag) {
    std::vector<Expr> ways;
    for (std::size_t i = 0; i < events.items.size(); ++i) {
        checkpoint();
        const Item& item = events.items[i];
        const bool is_known = tag.op == data::Op::constant;
        if (!is_known || item.tag.op != data::Op::constant || item.tag.value == tag.value) {
            ways.push_back(
                both(is_known && i < events.packed ? data::truth(true) : item.present, data::equals(item.tag, tag)));
        }
    }
    return data::any_of(std::move(ways));
}

Expr EventAlgebra::is_subset(const Events& events, const Events& other) {
    std::vector<Expr> all;
    for (std::size_t i = 0; i < events.items.size(); ++i) {
        if (i == 0 || i >= events.packed || !other.items.empty()) {
            all.push_back(data::either(negated(events.items[i].present), contains(other, events.items[i].tag)));
        }
    }
    return data::all_of(std::move(all));
}

Flat EventAlgebra::data_of(const Events& events, EventId event) const {
    Flat data = code_.data_of(code_.nothing(), event);
    for (auto item = events.items.rbegin(); item != events.items.rend() && !data.empty(); ++item) {
        const Expr is_it = both(item->present, data::equals(item->tag, static_cast<data::Value>(event) + 1));
        for (std::size_t i = 0; i < data.size() && !is_false(is_it); ++i) {
            data[i] = share_(data::choice(is_it, item->pool[code_.places(event)[i]], std::move(data[i])));
        }
    }
    return data;
}

}  // namespace lockstep::machine::lowering
