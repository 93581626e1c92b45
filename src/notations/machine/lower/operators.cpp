#include "notations/machine/lower/operators.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/budget.hpp"
#include "data/terms.hpp"

namespace lockstep::machine::lowering {
namespace {

using data::negated;
using Maybe = Picks::Maybe;

/// Numbers of offers, in order.
using Offers = std::vector<std::size_t>;

/// What the operators further out ask of a step: exactly one offer of each list in `needed`, and otherwise only `free`
/// ones.
struct Demand {
    Offers free;
    std::vector<Offers> needed;

    auto operator<=>(const Demand&) const = default;
};

/// An operand in a joint step.
struct Party {
    StateId operand = 0;
    std::vector<Offers> needed;
    std::optional<Expr> may_stay;
};

class Composer {
  public:
    Composer(Snapshot& snapshot, const std::vector<Offer>& offers, Picks& picks)
        : snapshot_(snapshot), chart_(snapshot.context.chart), offers_(offers), picks_(picks), all_(offers.size()) {
        std::iota(all_.begin(), all_.end(), 0);
    }

    Maybe run() { return steps(0, {all_}); }

  private:
    const Transition& of(std::size_t offer) const { return chart_.transitions[offers_[offer].transition]; }

    /// Those whose scopes are from `first` to before `end`.
    Offers between(const Offers& offers, StateId first, StateId end) const {
        const auto scope = [&](std::size_t offer) { return of(offer).scope; };
        return {std::ranges::lower_bound(offers, first, {}, scope), std::ranges::lower_bound(offers, end, {}, scope)};
    }
    Offers within(const Offers& offers, StateId state) const {
        return between(offers, state, chart_.states[state].end);
    }

    /// The children that have some of the offers.
    std::vector<StateId> operands_with(const Offers& offers, StateId state) const {
        std::vector<StateId> operands;
        for (const std::size_t offer : between(offers, state + 1, chart_.states[state].end)) {
            if (operands.empty() || !chart_.contains(operands.back(), of(offer).scope)) {
                operands.push_back(chart_.child_towards(state, of(offer).scope));
            }
        }
        return operands;
    }

    static Demand filtered(Demand demand, const std::function<bool(std::size_t)>& is_allowed) {
        std::erase_if(demand.free, std::not_fn(is_allowed));
        std::ranges::for_each(demand.needed, [&](Offers& offers) { std::erase_if(offers, std::not_fn(is_allowed)); });
        return demand;
    }

    Maybe steps(StateId state, const Demand& outer) {
        checkpoint();
        Demand demand{within(outer.free, state), outer.needed};
        std::ranges::for_each(demand.needed, [&](Offers& offers) { offers = within(offers, state); });
        if (demand.needed.empty() ? demand.free.empty() : std::ranges::any_of(demand.needed, &Offers::empty)) {
            return std::nullopt;
        }
        std::ranges::sort(demand.needed);
        const auto [entry, is_new] = known_.try_emplace({state, demand});
        if (is_new) {
            entry->second = snapshot_.context.semantics.selects_by_document ? joined_with_own(state, demand)
                                                                            : beside_own(state, demand);
        }
        return entry->second;
    }

    Maybe beside_own(StateId state, const Demand& demand) {
        std::vector<Maybe> all;
        if (demand.needed.size() <= 1) {
            for (const std::size_t offer :
                 between(demand.needed.empty() ? demand.free : demand.needed.front(), state, state + 1)) {
                all.push_back(picks_.offer(offer));
            }
        }
        all.push_back(from_operands(state, demand));
        return picks_.sum(all);
    }

    Maybe joined_with_own(StateId state, const Demand& demand) {
        std::vector<Picks::Optional> parts;
        for (const std::size_t offer : between(all_, state, state + 1)) {
            const bool is_free = std::ranges::binary_search(demand.free, offer);
            parts.push_back({is_free ? picks_.offer(offer) : std::nullopt, negated(offers_[offer].is_candidate), true});
        }
        const Maybe asked = from_operands(state, demand);
        const Offers inner = within(all_, state);
        const Maybe any = demand.free == inner || parts.empty() ? asked : from_operands(state, {inner});
        parts.push_back({asked, negated(picks_.can(any)), asked == any});
        return picks_.some(parts);
    }

    Maybe closed_steps(StateId operand) {
        return steps(operand, filtered({within(all_, operand)}, [&](std::size_t offer) {
                         return !of(offer).meeting || of(offer).meeting->state >= operand;
                     }));
    }
    Expr must_move(StateId operand) { return picks_.can(closed_steps(operand)); }

    Maybe from_operands(StateId state, const Demand& demand) {
        switch (chart_.states[state].kind) {
            case Kind::simultaneous:
            case Kind::ordered:
            case Kind::independent:
                return parallel(state, demand);
            case Kind::cascade:
            case Kind::alternate:
                return in_turn(state, demand);
            case Kind::sync:
                return synchronised(state, demand);
            case Kind::rendezvous:
                return meetings(state, demand);
            default:
                return of_any_one(state, demand);
        }
    }

    Maybe of_any_one(StateId state, const Demand& demand) {
        std::vector<Maybe> all;
        for (const StateId operand :
             operands_with(demand.needed.empty() ? demand.free : demand.needed.front(), state)) {
            all.push_back(steps(operand, demand));
        }
        return picks_.sum(all);
    }

    /// A step of each party that does not stay, where the lists of `demand.needed` from number `next` on are still to
    /// be given to one of them.
    Maybe jointly(std::vector<Party>& parties, const Demand& demand, std::size_t next = 0) {
        std::vector<Maybe> parts;
        for (Party& party : parties) {
            if (next == demand.needed.size()) {
                const Maybe moves = steps(party.operand, {within(demand.free, party.operand), party.needed});
                parts.push_back(
                    party.may_stay && party.needed.empty() ? picks_.sum({moves, picks_.stay(*party.may_stay)}) : moves);
            } else if (!within(demand.needed[next], party.operand).empty()) {
                party.needed.push_back(demand.needed[next]);
                parts.push_back(jointly(parties, demand, next + 1));
                party.needed.pop_back();
            }
        }
        return next == demand.needed.size() ? picks_.product(parts) : picks_.sum(parts);
    }

    Maybe parallel(StateId state, const Demand& demand) {
        const bool is_diligent = chart_.states[state].kind != Kind::independent;
        std::vector<Party> parties;
        std::vector<Picks::Optional> parts;
        for (const StateId operand : operands_with(all_, state)) {
            const Expr may_stay = is_diligent ? negated(must_move(operand)) : data::truth(true);
            parties.push_back({operand, {}, may_stay});
            if (demand.needed.empty()) {
                const Maybe moves = steps(operand, demand);
                parts.push_back({moves, may_stay, is_diligent && moves == closed_steps(operand)});
            }
        }
        return demand.needed.empty() ? picks_.some(parts) : jointly(parties, demand);
    }

    Maybe in_turn(StateId id, const Demand& demand) {
        const State& state = chart_.states[id];
        const std::vector<StateId> operands = operands_with(all_, id);
        const auto has_turn = [&](StateId operand) {
            const auto turn = snapshot_.elements.turns.find(id);
            const data::Value place = std::ranges::lower_bound(state.children, operand) - state.children.begin();
            return turn == snapshot_.elements.turns.end() ? data::truth(false) : data::equals(turn->second, place + 1);
        };
        Expr is_held = data::truth(false);
        for (const StateId operand : state.kind == Kind::alternate ? operands : std::vector<StateId>()) {
            is_held = snapshot_.coder.define(data::either(is_held, data::both(has_turn(operand), must_move(operand))));
        }
        std::vector<Maybe> all;
        for (const StateId operand : operands) {
            all.push_back(picks_.product(
                {steps(operand, demand), picks_.stay(data::either(negated(is_held), has_turn(operand)))}));
            if (state.kind == Kind::cascade) {
                is_held = snapshot_.coder.define(data::either(is_held, must_move(operand)));
            }
        }
        return picks_.sum(all);
    }

    Maybe synchronised(StateId id, const Demand& demand) {
        const State& state = chart_.states[id];
        const auto shared_by = [&](std::size_t offer) {
            std::set<EventId> events;
            for (const Trigger::Pattern& pattern : of(offer).trigger.all) {
                if (state.partners.contains(pattern.event)) {
                    events.insert(pattern.event);
                }
            }
            return events;
        };
        std::vector<Maybe> all{
            of_any_one(id, filtered(demand, [&](std::size_t offer) { return shared_by(offer).empty(); }))};
        std::set<EventId> events;
        std::ranges::for_each(within(all_, id), [&](std::size_t offer) { events.merge(shared_by(offer)); });
        for (const EventId event : events) {
            std::vector<Party> parties;
            std::ranges::transform(state.partners.at(event), std::back_inserter(parties),
                                   [](StateId operand) { return Party{operand}; });
            all.push_back(jointly(parties, filtered(demand, [&](std::size_t offer) {
                                      const std::optional<Transition::Meeting>& meeting = of(offer).meeting;
                                      return shared_by(offer) == std::set{event} ||
                                             (meeting && meeting->receives() && meeting->state > id);
                                  })));
        }
        return picks_.sum(all);
    }

    Maybe meetings(StateId state, const Demand& demand) {
        const auto meets_here = [&](std::size_t offer) {
            return of(offer).meeting && of(offer).meeting->state == state;
        };
        const Demand others = filtered(demand, std::not_fn(meets_here));

        // The senders and the receivers of each event. With data, those of each sender.
        std::map<std::pair<EventId, std::optional<TransitionId>>, std::array<Offers, 2>> sides;
        for (const std::size_t offer : demand.free) {
            if (meets_here(offer)) {
                const Transition::Meeting& meeting = *of(offer).meeting;
                const bool sends_data = !meeting.receives() && !chart_.events[meeting.event].data.empty();
                sides[{meeting.event, sends_data ? offers_[offer].transition : offers_[offer].sender}]
                     [meeting.receives() ? 1 : 0]
                         .push_back(offer);
            }
        }
        std::vector<Maybe> all{of_any_one(state, others)};
        for (const auto& [message, offers] : sides) {
            for (const StateId sender : operands_with(offers[0], state)) {
                for (const StateId receiver : operands_with(offers[1], state)) {
                    std::vector<Party> parties{{sender, {offers[0]}}, {receiver, {offers[1]}}};
                    all.push_back(sender == receiver ? std::nullopt : jointly(parties, others));
                }
            }
        }
        return picks_.sum(all);
    }

    Snapshot& snapshot_;
    const Chart& chart_;
    const std::vector<Offer>& offers_;
    Picks& picks_;
    Offers all_;
    std::map<std::pair<StateId, Demand>, Maybe> known_;
};

}  // namespace

Picks::Maybe steps_of_root(Snapshot& snapshot, const std::vector<Offer>& offers, Picks& picks) {
    return Composer(snapshot, offers, picks).run();
}

}  // namespace lockstep::machine::lowering
