#include "notations/machine/lower/candidates.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <tuple>

#include "base/budget.hpp"
#include "data/terms.hpp"
#include "notations/machine/lower/document_selection.hpp"
#include "notations/machine/lower/rivals.hpp"
#include "notations/machine/lower/term_values.hpp"

namespace lockstep::machine::lowering {
namespace {

using data::any_of;
using data::both;
using data::either;
using data::is_false;
using data::Moment;
using data::negated;
using data::truth;

class Finder {
  public:
    explicit Finder(Snapshot& snapshot)
        : snapshot_(snapshot), context_(snapshot.context), chart_(context_.chart), coder_(snapshot.coder) {
        for (std::size_t process = 0; process < chart_.processes.size(); ++process) {
            for (const Item& item : snapshot_.sensed(process).items) {
                sensed_.insert(item.event());
            }
        }
    }

    Candidates run() {
        std::vector<TransitionId> receivers;
        for (const TransitionId id : concerned()) {
            const std::optional<Transition::Meeting>& meeting = chart_.transitions[id].meeting;
            meeting && meeting->receives() ? receivers.push_back(id) : add(id);
        }
        if (context_.semantics.eventless_first) {
            put_eventless_first();
        }
        drop_the_impossible();
        add_receivers(receivers);
        context_.semantics.selects_by_document ? select_by_document(snapshot_, offers_) : hide_the_outranked();
        drop_the_impossible();
        if (!context_.semantics.selects_by_document) {
            find_ties();
        }
        std::ranges::stable_sort(offers_, {},
                                 [&](const Offer& offer) { return chart_.transitions[offer.transition].scope; });
        return {std::move(offers_), coder_.define(any_of(std::move(guesses_)))};
    }

  private:
    void drop_the_impossible() {
        std::erase_if(offers_, [](const Offer& offer) { return is_false(offer.is_candidate); });
    }

    /// An item whose event is not known may be any event.
    bool may_sense(EventId event) const { return sensed_.contains(std::nullopt) || sensed_.contains(event); }

    std::set<TransitionId> concerned() const {
        std::set<TransitionId> all;
        const auto add_all = [&](const std::optional<EventId>& event) {
            if (const auto found = context_.by_trigger.find(event); found != context_.by_trigger.end()) {
                all.insert(found->second.begin(), found->second.end());
            }
        };
        if (sensed_.contains(std::nullopt)) {
            std::ranges::for_each(context_.by_trigger | std::views::keys, add_all);
        } else {
            add_all(std::nullopt);
            std::ranges::for_each(sensed_, add_all);
        }
        return all;
    }

    Events set_of(const std::set<EventId>& events) const {
        Events set;
        std::ranges::transform(events, std::back_inserter(set.items),
                               [&](EventId event) { return context_.code.item(truth(true), event); });
        return set;
    }

    Events pos_of(const Transition& transition) {
        std::set<EventId> all;
        std::ranges::for_each(transition.trigger.all,
                              [&](const Trigger::Pattern& pattern) { all.insert(pattern.event); });
        Events pos = set_of(all);
        Expr is_open = truth(true);
        for (const EventId event : transition.trigger.any) {
            if (!may_sense(event)) {
                continue;
            }
            const Expr is_sensed = coder_.define(EventAlgebra::contains(
                snapshot_.sensed(transition.process), data::number(static_cast<data::Value>(event) + 1)));
            pos.items.push_back(context_.code.item(both(is_open, is_sensed), event));
            is_open = coder_.define(both(is_open, negated(is_sensed)));
        }
        if (!transition.trigger.any.empty()) {
            pos.items.push_back(context_.code.item(is_open, transition.trigger.any.front()));
            pos.most_loose = 1;
        }
        return snapshot_.before.as_set(pos);
    }

    /// `en_states`, and for all but receivers `en_events`.
    Expr is_ready(const Offer& offer, bool is_receiver) {
        const Transition& transition = chart_.transitions[offer.transition];
        const auto events = [&](Term::Op op) {
            std::set<EventId> generated;
            switch (op) {
                case Term::Op::pos:
                    return offer.pos;
                case Term::Op::neg:
                    return set_of({transition.trigger.none.begin(), transition.trigger.none.end()});
                case Term::Op::sensed:
                    return snapshot_.sensed(transition.process);
                case Term::Op::gen:
                    for_each_action(transition.actions, [&](const Action& action) {
                        if (action.kind == Action::Kind::send || action.kind == Action::Kind::raise) {
                            generated.insert(action.subject);
                        }
                    });
                    if (transition.meeting) {
                        generated.erase(transition.meeting->event);
                    }
                    return set_of(generated);
                default:
                    return shelved(snapshot_.elements.processes[transition.process], op);
            }
        };
        const auto has_state = [&](Term::Op op, StateId state) {
            return op == Term::Op::cs ? snapshot_.is_active(state) : snapshot_.elements.csa(state);
        };
        TermValues values(chart_, context_.code, snapshot_.before, {events, has_state, {}, transition.source});
        const Expr is_triggered = is_receiver ? truth(true) : values.holds(context_.semantics.en_events);
        return is_false(is_triggered) ? is_triggered
                                      : data::all_of({snapshot_.is_active(transition.source),
                                                      values.holds(context_.semantics.en_states), is_triggered});
    }

    data::Flattened flattened(const Expr& expr, const Offer& offer, Moment implied) {
        return data::flatten(expr, {[&](std::size_t cell, Moment moment) {
                                        return snapshot_.value(cell, moment == Moment::implied ? implied : moment);
                                    },
                                    [&](StateId state) { return snapshot_.is_active(state); },
                                    [&](Expr value) { return coder_.define(std::move(value)); }, offer.locals});
    }

    void bind(Offer& offer, const Trigger::Pattern& pattern, const Flat& data) const {
        auto next = data.begin();
        for (std::size_t i = 0; i < pattern.locals.size(); ++i) {
            const std::size_t width = chart_.events[pattern.event].data[i]->width();
            offer.locals[pattern.locals[i]] = Flat(next, next + width);
            next += width;
        }
    }

    /// Whether an earlier transition is enabled that is picked before this one wherever both are. Its guard then
    /// needs no guess, so that n unknown guards in a state give n + 1 cases and not 2 ^ n.
    Expr& shadow_of(const Offer& offer) {
        const Transition& transition = chart_.transitions[offer.transition];
        return shadows_
            .try_emplace({transition.source, transition.trigger.is_empty(), context_.ranks[offer.transition]},
                         truth(false))
            .first->second;
    }

    /// Sets `is_candidate` to whether it is enabled.
    void apply_guard(Offer& offer, const Expr& is_ready, const Expr& is_excused) {
        const Condition& guard = chart_.transitions[offer.transition].guard;
        const Expr is_open = negated(shadow_of(offer));
        std::vector<Expr> faults;
        const auto holds = [&](Moment moment) {
            data::Flattened possibly = flattened(guard.holds, offer, moment);
            faults.push_back(std::move(possibly.fault));
            if (!guard.surely) {
                return std::move(possibly.cells.front());
            }
            const data::Flattened surely = flattened(*guard.surely, offer, moment);
            faults.push_back(surely.fault);
            guesses_.push_back(coder_.define(data::all_of(
                {is_ready, possibly.cells.front(), negated(surely.cells.front()), negated(any_of(faults))})));
            return either(surely.cells.front(),
                          data::equals(coder_.define_choice({both(guesses_.back(), is_open), truth(true)}), 0));
        };
        Expr is_allowed =
            TermValues(chart_, context_.code, snapshot_.before, {.guard = holds}).holds(context_.semantics.en_cond);
        offer.fault = coder_.define(any_of(std::move(faults)));
        offer.is_candidate = coder_.define(both(is_ready, any_of({is_excused, offer.fault, std::move(is_allowed)})));
    }

    void add(TransitionId id) {
        checkpoint();
        const Transition& transition = chart_.transitions[id];
        Offer offer{.transition = id, .pos = pos_of(transition)};
        const Expr ready = is_ready(offer, false);
        if (is_false(ready)) {
            return;
        }
        for (const Trigger::Pattern& pattern : transition.trigger.all) {
            bind(offer, pattern, snapshot_.before.data_of(snapshot_.sensed(transition.process), pattern.event));
        }
        apply_guard(offer, ready, truth(false));
        if (chart_.has_unknowns && context_.semantics.selects_by_document) {
            Expr& shadow = shadow_of(offer);
            shadow = coder_.define(either(shadow, offer.is_candidate));
        }
        offers_.push_back(std::move(offer));
    }

    void put_eventless_first() {
        const auto is_eventless = [&](const Offer& offer) {
            return chart_.transitions[offer.transition].trigger.is_empty();
        };
        std::vector<Expr> eventless;
        eventless.reserve(offers_.size());
        for (const Offer& offer : offers_) {
            eventless.push_back(is_eventless(offer) ? offer.is_candidate : truth(false));
        }
        const Expr is_quiet = coder_.define(negated(any_of(std::move(eventless))));
        for (Offer& offer : offers_) {
            offer.is_candidate =
                is_eventless(offer) ? offer.is_candidate : coder_.define(both(offer.is_candidate, is_quiet));
        }
    }

    void add_receivers(const std::vector<TransitionId>& receivers) {
        struct Message {
            TransitionId sender;
            Flat data;
            Expr fault;
        };
        std::map<std::pair<StateId, EventId>, std::vector<Message>> messages;
        for (Offer& offer : offers_) {
            const Transition& transition = chart_.transitions[offer.transition];
            if (!transition.meeting) {
                continue;
            }
            Message message{offer.transition, {}, truth(false)};
            for (const Expr& value : transition.actions[transition.meeting->send.value()].values) {
                data::Flattened datum =
                    flattened(value, offer, context_.semantics.assigns_from_old ? Moment::old : Moment::now);
                std::ranges::for_each(datum.cells,
                                      [&](Expr& cell) { message.data.push_back(coder_.define(std::move(cell))); });
                message.fault = coder_.define(either(std::move(message.fault), std::move(datum.fault)));
            }
            offer.fault = either(offer.fault, message.fault);
            std::vector<Message>& all = messages[{transition.meeting->state, transition.meeting->event}];
            if (all.empty() || !message.data.empty()) {
                all.push_back(std::move(message));
            }
        }
        for (const TransitionId id : receivers) {
            const Transition& transition = chart_.transitions[id];
            for (const Message& message : messages[{transition.meeting->state, transition.meeting->event}]) {
                Offer offer{id, message.data.empty() ? std::nullopt : std::optional(message.sender)};
                bind(offer, transition.trigger.all.front(), message.data);
                apply_guard(offer, is_ready(offer, true), message.fault);
                offers_.push_back(std::move(offer));
            }
        }
    }

    void hide_the_outranked() {
        Rivals rivals(snapshot_, offers_, [&](const Offer& offer) {
            const std::optional<Transition::Meeting>& meeting = chart_.transitions[offer.transition].meeting;
            return !meeting || !meeting->receives();
        });
        for (Offer& offer : offers_) {
            offer.is_candidate =
                coder_.define(both(offer.is_candidate, negated(rivals.stronger_than(offer.transition))));
        }
    }

    void find_ties() {
        const auto is_alone = [&](const Offer& offer) { return !chart_.transitions[offer.transition].meeting; };
        Rivals rivals(snapshot_, offers_, is_alone);
        for (Offer& offer : offers_) {
            offer.tie = is_alone(offer) ? rivals.tied_with(offer.transition) : std::nullopt;
        }
    }

    Snapshot& snapshot_;
    Context& context_;
    const Chart& chart_;
    Coder& coder_;
    std::set<std::optional<EventId>> sensed_;
    std::vector<Offer> offers_;
    std::vector<Expr> guesses_;
    std::map<std::tuple<StateId, bool, decltype(Context::ranks)::value_type>, Expr> shadows_;
};

}  // namespace

Candidates find_candidates(Snapshot& snapshot) { return Finder(snapshot).run(); }

}  // namespace lockstep::machine::lowering
