#include "notations/machine/lower/picks.hpp"

#include <algorithm>
#include <utility>

#include "base/budget.hpp"
#include "data/terms.hpp"

namespace lockstep::machine::lowering {

using data::all_of;
using data::any_of;
using data::both;
using data::either;

Picks::Maybe Picks::add(Pick pick) {
    checkpoint();
    if (data::is_false(pick.can)) {
        return std::nullopt;
    }
    pick.can = snapshot_.coder.define(std::move(pick.can));
    picks_.push_back(std::move(pick));
    return picks_.size() - 1;
}

Picks::Maybe Picks::offer(std::size_t number) {
    const auto [entry, is_new] = of_offer_.try_emplace(number);
    return is_new ? entry->second = add({Shape::offer, offers_[number].is_candidate, number}) : entry->second;
}

Picks::Maybe Picks::stay(Expr condition) { return add({Shape::stay, std::move(condition)}); }

Picks::Maybe Picks::sum(const std::vector<Maybe>& parts) {
    Pick pick{Shape::sum};
    std::vector<Expr> ways;
    for (const Maybe& part : parts) {
        if (part) {
            pick.parts.push_back({part});
            ways.push_back(can(part));
        }
    }
    pick.can = any_of(std::move(ways));
    return pick.parts.size() == 1 ? pick.parts.front().pick : add(std::move(pick));
}

Picks::Maybe Picks::product(const std::vector<Maybe>& parts) {
    Pick pick{Shape::product};
    std::vector<Expr> needs;
    for (const Maybe& part : parts) {
        if (!part || picks_[*part].shape != Shape::stay || !data::is_true(can(part))) {
            pick.parts.push_back({part});
            needs.push_back(can(part));
        }
    }
    pick.can = all_of(std::move(needs));
    return pick.parts.size() == 1 ? pick.parts.front().pick : add(std::move(pick));
}

Picks::Maybe Picks::some(const std::vector<Optional>& parts) {
    Pick pick{Shape::some};
    std::vector<Expr> needs;
    std::vector<Expr> ways;
    std::vector<Expr> others_stay;
    for (const Optional& part : parts) {
        if (!part.pick) {
            others_stay.push_back(part.may_stay);
            continue;
        }
        pick.parts.push_back(part);
        ways.push_back(can(part.pick));
        needs.push_back(part.is_forced ? data::truth(true) : either(can(part.pick), part.may_stay));
    }
    pick.can = both(any_of(std::move(ways)), all_of(std::move(needs)));
    const Maybe moving = pick.parts.size() == 1 ? pick.parts.front().pick : add(std::move(pick));
    return product({moving, stay(all_of(std::move(others_stay)))});
}

Expr Picks::can(const Case& taken) const {
    std::vector<Expr> needs(taken.size());
    std::ranges::transform(taken, needs.begin(), [&](Id pick) { return picks_[pick].can; });
    return all_of(std::move(needs));
}

std::vector<Picks::Case> Picks::cases(Id id) const {
    constexpr std::size_t few = 16;
    const Pick& pick = picks_[id];
    if (pick.shape != Shape::sum && pick.shape != Shape::product) {
        return {{id}};
    }
    std::vector<Case> all(pick.shape == Shape::sum ? 0 : 1);
    std::size_t total = 0;
    for (const Optional& part : pick.parts) {
        std::vector<Case> own = cases(*part.pick);
        if (pick.shape == Shape::sum) {
            std::ranges::move(own, std::back_inserter(all));
            continue;
        }
        total += own.size();
        if (all.size() * own.size() > std::max(few, total)) {
            own = {{*part.pick}};
        }
        for (const Case& start : std::exchange(all, {})) {
            checkpoint();
            for (const Case& rest : own) {
                Case& joined = all.emplace_back(start);
                joined.insert(joined.end(), rest.begin(), rest.end());
            }
        }
    }
    return all;
}

/// The offers of which one is a candidate wherever the pick has a step. False if there are none such, or too many.
bool Picks::add_offers(Id id, std::vector<std::size_t>& offers) const {
    constexpr std::size_t most = 256;
    const Pick& pick = picks_[id];
    if (pick.shape == Shape::offer) {
        offers.push_back(pick.offer);
    }
    const auto parts =
        std::span(pick.parts)
            .first(pick.shape == Shape::product ? std::min<std::size_t>(1, pick.parts.size()) : pick.parts.size());
    return (pick.shape == Shape::offer || !parts.empty()) && offers.size() <= most &&
           std::ranges::all_of(parts, [&](const Optional& part) { return add_offers(*part.pick, offers); });
}

bool Picks::are_exclusive(const Pick& sum) const {
    const Context& context = snapshot_.context;
    const auto exclude = [&](std::size_t one, std::size_t other) {
        const TransitionId a = offers_[one].transition;
        const TransitionId b = offers_[other].transition;
        const Transition& first = context.chart.transitions[a];
        const Transition& second = context.chart.transitions[b];
        return !context.can_coexist(first.source, second.source) ||
               (!context.semantics.selects_by_document && !first.meeting && !second.meeting && context.overlap(a, b) &&
                context.ranks[a] != context.ranks[b]);
    };
    std::vector<std::size_t> offers;
    return std::ranges::all_of(sum.parts, [&](const Optional& part) {
        const std::size_t earlier = offers.size();
        return add_offers(*part.pick, offers) &&
               std::all_of(offers.begin() + earlier, offers.end(), [&](std::size_t one) {
                   return std::all_of(offers.begin(), offers.begin() + earlier,
                                      [&](std::size_t other) { return exclude(one, other); });
               });
    });
}

void Picks::choose_in_sum(const Pick& pick, const Expr& is_taken, Taken& taken) {
    std::vector<Expr> options(pick.parts.size());
    std::ranges::transform(pick.parts, options.begin(),
                           [&](const Optional& part) { return both(is_taken, can(part.pick)); });
    const std::optional<Expr> chosen =
        are_exclusive(pick) ? std::nullopt : std::optional(snapshot_.coder.choose(options));
    for (std::size_t i = 0; i < options.size(); ++i) {
        taken[*pick.parts[i].pick].push_back(chosen ? data::equals(*chosen, static_cast<data::Value>(i))
                                                    : std::move(options[i]));
    }
}

/// A part may stay only if an earlier one has moved or a later one can.
void Picks::choose_in_some(const Pick& pick, const Expr& is_taken, Taken& taken) {
    Coder& coder = snapshot_.coder;
    std::vector<Expr> later_can(pick.parts.size(), data::truth(false));
    for (std::size_t i = later_can.size(); i-- > 1;) {
        later_can[i - 1] = coder.define(either(later_can[i], can(pick.parts[i].pick)));
    }
    Expr has_moved = data::truth(false);
    for (std::size_t i = 0; i < pick.parts.size(); ++i) {
        const Optional& part = pick.parts[i];
        Expr moves = both(is_taken, can(part.pick));
        if (!part.is_forced) {
            moves = data::equals(
                coder.choose({moves, all_of({is_taken, part.may_stay, either(has_moved, later_can[i])})}), 0);
        }
        moves = coder.hold(std::move(moves));
        has_moved = coder.hold(either(has_moved, moves));
        taken[*part.pick].push_back(std::move(moves));
    }
}

std::map<std::size_t, Expr> Picks::choose(const Case& taken_case) {
    Taken taken;
    for (const Id id : taken_case) {
        taken[id].push_back(data::truth(true));
    }
    std::map<std::size_t, Expr> fires;
    for (auto& [id, reasons] : taken) {  // its parts come later in the map
        const Pick& pick = picks_[id];
        const Expr is_taken = snapshot_.coder.hold(any_of(std::move(reasons)));
        if (pick.shape == Shape::offer) {
            fires[pick.offer] = is_taken;
        } else if (pick.shape == Shape::sum) {
            choose_in_sum(pick, is_taken, taken);
        } else if (pick.shape == Shape::some) {
            choose_in_some(pick, is_taken, taken);
        } else {
            std::ranges::for_each(pick.parts, [&](const Optional& part) { taken[*part.pick].push_back(is_taken); });
        }
    }
    return fires;
}

}  // namespace lockstep::machine::lowering
