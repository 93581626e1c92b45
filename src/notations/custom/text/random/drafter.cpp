#include "notations/custom/text/random/drafter.hpp"

#include <algorithm>

#include "base/budget.hpp"
#include "notations/custom/text/random/printer.hpp"

namespace lockstep::custom::text {
namespace {

using Kind = Item::Kind;

/// Keeps in play a production that has never helped.
constexpr std::uint64_t least_weight = 30;

}  // namespace

Drafter::Drafter(const Grammar& grammar)
    : grammar_(grammar),
      start_{.kind = Kind::sort, .has_value = true, .sort = grammar.start},
      least_(grammar.sorts.size(), max_size + 1) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (std::size_t sort = least_.size(); sort-- > 0;) {
            checkpoint();
            for (const Production& production : grammar.sorts[sort].productions) {
                const std::size_t size = least_size(production.items);
                has_changed = has_changed || size < least_[sort];
                least_[sort] = std::min(least_[sort], size);
            }
        }
    }
}

std::size_t Drafter::least_size(const std::vector<Item>& items) const {
    std::size_t size = 1;
    for (const Item& item : items) {
        size += least_size(item);
    }
    return size;
}

std::size_t Drafter::least_size(const Item& item) const {
    if (item.kind == Kind::sort) {
        return least_[item.sort];
    }
    if (item.kind == Kind::choice) {
        std::size_t size = max_size;
        for (const Item& part : item.parts) {
            size = std::min(size, least_size(part));
        }
        return size + 1;
    }
    if (item.kind == Kind::repeat) {
        return 1 + (item.least * least_size(item.parts.front()));
    }
    return item.kind == Kind::sequence ? least_size(item.parts) : 1;
}

const Production& Drafter::pick_production(const Item& item, int depth, const Odds& odds, Random& random) const {
    const std::size_t sort = item.sort;
    const std::size_t most = depth > 0 ? max_size : std::min(max_size, least_[sort] + (depth == 0 ? 2 : 0));
    std::vector<std::uint64_t> weights;
    for (const Production& production : grammar_.sorts[sort].productions) {
        const bool fits = least_size(production.items) <= most && !is_bracket(production, sort);
        // Names are harder to get right than keywords, and would be crowded out.
        const bool has_name = std::ranges::count(production.items, Kind::name, &Item::kind) > 0;
        weights.push_back(fits ? (has_name ? 3 : 1) * (least_weight + odds.rate(&item, &production)) : 0);
    }
    return grammar_.sorts[sort].productions[pick_weighted(weights, random)];
}

Phrase Drafter::draw(const Item& item, int depth, const Odds& odds, Random& random) const {
    Phrase phrase{&item};
    const auto add = [&](const Item& part) { phrase.parts.push_back(draw(part, depth, odds, random)); };
    if (item.kind == Kind::number) {
        phrase.text = std::to_string(random.below(random.percent(80) ? 4 : 10));
    } else if (item.kind == Kind::sort) {
        phrase.production = &pick_production(item, depth--, odds, random);
        std::ranges::for_each(phrase.production->items, add);
    } else if (item.kind == Kind::sequence) {
        std::ranges::for_each(item.parts, add);
    } else if (item.kind == Kind::choice) {
        const std::size_t most = depth >= 0 ? max_size : least_size(item) - 1;
        std::vector<const Item*> candidates;
        for (const Item& part : item.parts) {
            if (least_size(part) <= most) {
                candidates.push_back(&part);
            }
        }
        add(*random.pick(candidates));
    } else if (phrase.is_list()) {
        const bool is_free = (depth >= 0 || !item.has_value) && can_draw(item.parts.front());
        while ((item.kind == Kind::repeat && phrase.parts.size() < item.least) ||
               (is_free && phrase.can_grow() && random.percent(30))) {
            add(item.parts.front());
        }
    }
    return phrase;
}

}  // namespace lockstep::custom::text
