#include "notations/machine/lower/document_selection.hpp"

#include <algorithm>

#include "base/budget.hpp"
#include "data/terms.hpp"
#include "notations/machine/lower/rivals.hpp"

namespace lockstep::machine::lowering {
namespace {

using data::all_of;
using data::any_of;
using data::both;
using data::negated;

using Blockers = Rivals::Blockers;

class Selector {
  public:
    Selector(Snapshot& snapshot, std::vector<Offer>& offers)
        : snapshot_(snapshot), context_(snapshot.context), chart_(context_.chart), offers_(offers) {}

    void run() {
        std::ranges::stable_sort(offers_, {}, [&](const Offer& offer) { return of(offer).source; });
        for (StateId state = 0; state < chart_.states.size() && offers_.size() > 1; ++state) {
            if (chart_.states[state].kind >= Kind::choice) {
                forks_.push_back(state);
            }
        }
        Rivals rivals(snapshot_, offers_, [](const Offer&) { return true; });
        std::vector<Expr> picked(offers_.size());
        std::ranges::transform(offers_, picked.begin(),
                               [&](Offer& offer) { return pick(offer, rivals.picked_before(offer.transition)); });
        for (std::size_t i = 0; i < offers_.size(); ++i) {
            offers_[i].is_candidate = std::move(picked[i]);
            settle_conflicts(i);
        }
    }

  private:
    const Transition& of(const Offer& offer) const { return chart_.transitions[offer.transition]; }

    /// Whether several states without children can be active in it.
    bool branches(StateId state) const {
        const auto fork = std::ranges::lower_bound(forks_, state);
        return fork != forks_.end() && chart_.contains(state, *fork);
    }

    bool order_matters(const Offer& offer) const {
        const StateId source = of(offer).source;
        return std::ranges::any_of(offers_, [&](const Offer& other) {
            checkpoint();
            return &other != &offer && !of(other).actions.empty() &&
                   (chart_.contains(source, of(other).source) || chart_.contains(of(other).source, source)) &&
                   (of(other).targets.empty() || of(offer).targets.empty());
        });
    }

    Expr pick(Offer& offer, const Blockers& blockers) {
        const StateId source = of(offer).source;
        if (!of(offer).actions.empty() && branches(source) && order_matters(offer)) {
            Expr is_first = data::truth(true);
            add_threads(source, blockers, data::truth(true), is_first, offer);
        }
        return snapshot_.coder.define(both(offer.is_candidate, is_free(source, blockers)));
    }

    static Expr is_blocked(const Blockers& blockers, StateId first, StateId end) {
        std::vector<Expr> all;
        std::for_each(blockers.lower_bound(first), blockers.lower_bound(end),
                      [&](const auto& entry) { all.push_back(entry.second); });
        return any_of(std::move(all));
    }

    /// Whether some active state without children has no blocker on its way up to here. True of a state that is not
    /// active.
    Expr is_free(StateId id, const Blockers& blockers) {
        const State& state = chart_.states[id];
        if (!branches(id) || blockers.upper_bound(id) == blockers.lower_bound(state.end)) {
            return negated(is_blocked(blockers, id, state.end));
        }
        std::vector<Expr> parts{state.kind == Kind::choice ? negated(snapshot_.is_active(id))
                                                           : data::truth(is_exclusive(state.kind))};
        for (const StateId child : state.children) {
            parts.push_back(both(state.kind == Kind::choice ? snapshot_.is_active(child) : data::truth(true),
                                 is_free(child, blockers)));
        }
        return both(negated(is_blocked(blockers, id, id + 1)),
                    is_exclusive(state.kind) ? all_of(std::move(parts)) : any_of(std::move(parts)));
    }

    /// A thread is a largest part that does not branch, so it makes one pick.
    void add_threads(StateId id, const Blockers& blockers, const Expr& is_open, Expr& is_first, Offer& offer) {
        const State& state = chart_.states[id];
        const Expr stays_open =
            snapshot_.coder.define(both(is_open, negated(is_blocked(blockers, id, branches(id) ? id + 1 : state.end))));
        if (branches(id)) {
            std::ranges::for_each(state.children,
                                  [&](StateId child) { add_threads(child, blockers, stays_open, is_first, offer); });
            return;
        }
        const Expr picks = snapshot_.coder.define(all_of({is_first, stays_open, snapshot_.is_active(id)}));
        offer.picked_by.emplace_back(id, picks);
        is_first = snapshot_.coder.define(both(is_first, negated(picks)));
    }

    /// The picks come in the order of their sources. That gives the same as the order of the states that made them,
    /// since only a pick from further out can then come too early, and it gives way to those within it either way.
    void settle_conflicts(std::size_t i) {
        Offer& offer = offers_[i];
        std::vector<Offer*> outer;
        std::vector<Expr> earlier;
        for (Offer& other : std::span(offers_).first(of(offer).targets.empty() ? 0 : i)) {
            checkpoint();
            const StateId source = of(other).source;
            if (of(other).targets.empty() || source == of(offer).source ||
                !context_.overlap(offer.transition, other.transition)) {
                continue;
            }
            if (chart_.contains(source, of(offer).source)) {
                outer.insert(outer.end(), branches(source) ? 1 : 0, &other);
            } else if (context_.can_coexist(source, of(offer).source)) {
                earlier.push_back(other.is_candidate);
            }
        }
        offer.is_candidate = snapshot_.coder.define(both(offer.is_candidate, negated(any_of(std::move(earlier)))));
        for (Offer* other : outer) {
            other->is_candidate = snapshot_.coder.define(both(other->is_candidate, negated(offer.is_candidate)));
        }
    }

    Snapshot& snapshot_;
    const Context& context_;
    const Chart& chart_;
    std::vector<Offer>& offers_;
    std::vector<StateId> forks_;
};

}  // namespace

void select_by_document(Snapshot& snapshot, std::vector<Offer>& offers) { Selector(snapshot, offers).run(); }

}  // namespace lockstep::machine::lowering
