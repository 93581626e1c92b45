#include "notations/machine/lower/rivals.hpp"

#include <algorithm>
#include <tuple>

#include "base/budget.hpp"
#include "data/terms.hpp"

namespace lockstep::machine::lowering {

Rivals::Rivals(Snapshot& snapshot, std::span<const Offer> offers, const std::function<bool(const Offer&)>& counts)
    : context_(snapshot.context), coder_(snapshot.coder) {
    for (const Offer& offer : offers) {
        if (counts(offer)) {
            const Transition& transition = context_.chart.transitions[offer.transition];
            groups_[{transition.source, transition.scope}].members.push_back({offer.transition, offer.is_candidate});
        }
    }
    for (auto& [place, group] : groups_) {
        std::ranges::sort(
            group.members, [&](TransitionId a, TransitionId b) { return precedes(a, b); }, &Member::transition);
    }
}

bool Rivals::precedes(TransitionId a, TransitionId b) const {
    return context_.ranks[a] == context_.ranks[b] ? a < b : context_.ranks[a] > context_.ranks[b];
}

void Rivals::for_each_group(TransitionId id, const std::function<void(Group&)>& visit) {
    const std::vector<State>& states = context_.chart.states;
    const auto visit_sources = [&](StateId first, StateId end) {
        for (auto at = groups_.lower_bound({first, 0}); at != groups_.end() && at->first.first < end; ++at) {
            checkpoint();
            if (context_.overlap(id, at->second.members.front().transition)) {
                visit(at->second);
            }
        }
    };
    const StateId source = context_.chart.transitions[id].source;
    visit_sources(source, states[source].end);
    for (StateId state = source; state != 0; state = states[state].parent) {
        const StateId parent = states[state].parent;
        if (is_exclusive(states[parent].kind)) {
            visit_sources(parent, parent + 1);
        } else {
            visit_sources(parent, state);
            visit_sources(states[state].end, states[parent].end);
        }
    }
}

std::size_t Rivals::count_while(const Group& group, const std::function<bool(TransitionId)>& holds) {
    return std::ranges::partition_point(group.members, holds, &Member::transition) - group.members.begin();
}

std::size_t Rivals::count_stronger(const Group& group, TransitionId id) const {
    return count_while(group, [&](TransitionId other) { return context_.ranks[other] > context_.ranks[id]; });
}

Expr Rivals::any_in(Group& group, std::size_t first, std::size_t end) {
    constexpr std::size_t few = 16;
    if (end - first <= few) {
        std::vector<Expr> all(end - first);
        std::ranges::transform(std::span(group.members).subspan(first, end - first), all.begin(),
                               &Member::is_candidate);
        return data::any_of(std::move(all));
    }
    std::vector<Expr>& chain = group.any_from.try_emplace(first, 1, data::truth(false)).first->second;
    while (chain.size() <= end - first) {
        chain.push_back(
            coder_.define(data::either(chain.back(), group.members[first + chain.size() - 1].is_candidate)));
    }
    return chain[end - first];
}

Expr Rivals::stronger_than(TransitionId id) {
    std::vector<Expr> all;
    for_each_group(id, [&](Group& group) { all.push_back(any_in(group, 0, count_stronger(group, id))); });
    return data::any_of(std::move(all));
}

std::optional<Offer::Tie> Rivals::tied_with(TransitionId id) {
    std::vector<Expr> all;
    std::vector<TransitionId> firsts;
    for_each_group(id, [&](Group& group) {
        const std::size_t first = count_stronger(group, id);
        const std::size_t end = count_while(group, [&](TransitionId other) { return precedes(other, id); });
        if (first < end) {
            all.push_back(any_in(group, first, end));
            firsts.push_back(group.members[first].transition);
        }
    });
    if (firsts.empty()) {
        return std::nullopt;
    }
    const auto place = [&](TransitionId other) { return std::pair(context_.chart.transitions[other].scope, other); };
    return Offer::Tie{std::ranges::min(firsts, {}, place), data::any_of(std::move(all))};
}

Rivals::Blockers Rivals::picked_before(TransitionId id) {
    const Chart& chart = context_.chart;
    const StateId source = chart.transitions[id].source;
    Blockers blockers;
    for_each_group(id, [&](Group& group) {
        const StateId theirs = chart.transitions[group.members.front().transition].source;
        const auto is_better = [&](TransitionId other) {
            return std::tie(context_.ranks[other], theirs, id) > std::tie(context_.ranks[id], source, other);
        };
        const std::size_t end = count_while(group, is_better);
        if (end > 0 && (chart.contains(source, theirs) || chart.contains(theirs, source))) {
            blockers.emplace(std::max(source, theirs), any_in(group, 0, end));
        }
    });
    return blockers;
}

}  // namespace lockstep::machine::lowering
