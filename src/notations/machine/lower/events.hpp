#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "data/flatten.hpp"
#include "notations/machine/chart.hpp"

namespace lockstep::machine::lowering {

using data::Expr;
using data::Flat;

/// An event that may be there.
struct Item {
    Expr present;
    Expr tag;   // the event's number plus one
    Flat pool;  // its data, in the places that `EventCode` gives

    std::optional<EventId> event() const {
        return tag.op == data::Op::constant && tag.value > 0 ? std::optional<EventId>(tag.value - 1) : std::nullopt;
    }
};

/// A set or a queue, as the items that are present, in order.
struct Events {
    std::vector<Item> items;

    /// Among this many first items the absent ones come last, and have the tag 0 and a blank pool.
    std::size_t packed = 0;

    /// At most this many of the other items are present.
    std::size_t most_loose = SIZE_MAX;

    std::size_t most() const { return packed + std::min(most_loose, items.size() - packed); }
};

/// How any event fits in one place of a queue: events share the cells of a pool that have the same type.
class EventCode {
  public:
    explicit EventCode(const Chart& chart);

    const std::vector<data::TypePtr>& pool() const { return pool_; }
    const std::vector<std::size_t>& places(EventId event) const { return places_[event]; }
    std::size_t events() const { return places_.size(); }

    Item nothing() const;

    /// Without data they are blank.
    Item item(Expr present, EventId event, const Flat& data = {}) const;
    Flat data_of(const Item& item, EventId event) const;

  private:
    std::vector<data::TypePtr> pool_;
    std::vector<std::vector<std::size_t>> places_;
};

/// The operations on sets and queues, on items that are expressions.
class EventAlgebra {
  public:
    using Share = std::function<Expr(Expr)>;

    EventAlgebra(const EventCode& code, Share share) : code_(code), share_(std::move(share)) {}

    Expr share(Expr value) const { return share_(std::move(value)); }

    /// With an item for each event that may be there, in the order of the events.
    Events as_set(const Events& events) const;

    /// The first `most` events, all packed.
    Events pack(Events events, std::size_t most = SIZE_MAX) const;

    static Events append(Events first, const Events& second);
    Events tail(Events events) const;
    Events choice(const Expr& condition, Events then, Events otherwise) const;

    /// Those that are in `other`, or else those that are not.
    Events filter(Events events, const Events& other, bool keeps) const;

    static Expr contains(const Events& events, const Expr& tag);
    static Expr is_subset(const Events& events, const Events& other);

    /// The data of the event where it first occurs, or blank ones.
    Flat data_of(const Events& events, EventId event) const;

  private:
    Item chosen(const Expr& condition, const Item& then, const Item& otherwise) const;
    void push(std::vector<Item>& queue, const Item& item, std::size_t most) const;

    const EventCode& code_;
    Share share_;
};

}  // namespace lockstep::machine::lowering
