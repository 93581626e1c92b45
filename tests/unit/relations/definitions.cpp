#include "definitions.hpp"

#include <algorithm>
#include <deque>

namespace lockstep::relations {
namespace {

using std::ranges::all_of;
using std::ranges::any_of;

States step(const Lts& lts, const States& states, Action action) {
    States targets;
    for (const std::size_t state : states) {
        for (const auto& [label, target] : lts[state]) {
            if (label == action) {
                targets.insert(target);
            }
        }
    }
    return targets;
}

States closure(const Lts& lts, States states) {
    std::vector<std::size_t> todo(states.begin(), states.end());
    for (std::size_t i = 0; i < todo.size(); ++i) {
        for (const auto& [label, target] : lts[todo[i]]) {
            if (label == tau && states.insert(target).second) {
                todo.push_back(target);
            }
        }
    }
    return states;
}

/// A finite system stays within a class for ever just if it reaches a cycle of `tau` steps within the class, and the
/// states of any such cycle are equivalent. So divergence is matched when a visible loop on those states is.
void show_divergence(Lts& lts) {
    for (std::size_t state = 0; state < lts.size(); ++state) {
        if (closure(lts, step(lts, {state}, tau)).contains(state)) {
            lts[state].emplace(diverge, state);
        }
    }
}

/// The side that has to match the other's steps.
class Defender {
  public:
    Defender(Relation relation, const Lts& lts) : relation_(relation), lts_(lts), reach_(lts.size()) {
        for (std::size_t state = 0; state < lts.size(); ++state) {
            const States before = is_strong(relation) ? States{state} : closure(lts, {state});
            for (const Action action : {tau, a, x, b, c}) {
                const States targets = action == tau && !is_strong(relation) ? before
                                       : is_branching()                      ? States{}
                                                                             : after(relation, lts, before, action);
                reach_[state][action].assign(targets.begin(), targets.end());
            }
        }
    }

    /// Whether `own` matches each step of the attacker's state `other`.
    bool matches(const Lts& attacker, std::size_t other, std::size_t own, const auto& related) const {
        return all_of(attacker[other], [&](const auto& attack) {
            const Action action = attack.first;
            const auto ends_related = [&](std::size_t end) { return related(attack.second, end); };
            if (!is_branching()) {
                return any_of(reach_[own][action], ends_related);
            }
            return (action == tau && ends_related(own)) || any_of(reach_[own][tau], [&](std::size_t middle) {
                       return related(other, middle) && any_of(lts_[middle], [&](const auto& reply) {
                                  return reply.first == action && ends_related(reply.second);
                              });
                   });
        });
    }

  private:
    bool is_branching() const { return relation_ == Relation::branching || relation_ == Relation::divergence; }

    Relation relation_;
    const Lts& lts_;
    std::vector<std::array<std::vector<std::size_t>, delta>> reach_;  // by state and action
};

bool refuses_more(const Lts& left, const States& lefts, const Lts& right, const States& rights) {
    return any_of(lefts, [&](std::size_t state) {
        std::set<Action> refused{a, x, b, c};
        for (const auto& edge : left[state]) {
            refused.erase(edge.first);
        }
        return can_refuse(left, {state}, refused) && !can_refuse(right, rights, refused);
    });
}

std::optional<Answer> decide_by_traces(Relation relation, const Lts& left, const Lts& right, std::size_t most) {
    using Pair = std::pair<States, States>;
    const bool divergences = relation == Relation::failures_divergences;
    const bool failures = divergences || relation == Relation::failures;
    std::set<Pair> seen{{start(relation, left), start(relation, right)}};
    std::deque<std::pair<const Pair*, std::size_t>> queue{{&*seen.begin(), 0}};
    for (; !queue.empty(); queue.pop_front()) {
        const auto& [lefts, rights] = *queue.front().first;
        const std::size_t length = queue.front().second;
        if (divergences && can_diverge(right, rights)) {
            continue;
        }
        if (lefts.empty() || rights.empty() || (divergences && can_diverge(left, lefts)) ||
            (failures && refuses_more(left, lefts, right, rights))) {
            return Answer{.holds = false, .shortest = length};
        }
        if (seen.size() > most) {
            return std::nullopt;
        }
        for (const Action action : observations(relation)) {
            Pair next{after(relation, left, lefts, action), after(relation, right, rights, action)};
            const bool never_happens = next.first.empty() && (next.second.empty() || !is_equivalence(relation));
            const bool unspecified = relation == Relation::ioco && is_input(action) && next.second.empty();
            if (never_happens || unspecified) {
                continue;
            }
            if (const auto [place, fresh] = seen.insert(std::move(next)); fresh) {
                queue.emplace_back(&*place, length + 1);
            }
        }
    }
    return Answer{.holds = true};
}

}  // namespace

Matrix greatest(Relation relation, Lts left, Lts right) {
    if (relation == Relation::divergence) {
        show_divergence(left);
        show_divergence(right);
    }
    const Defender on_left(relation, left);
    const Defender on_right(relation, right);
    Matrix related(left.size(), std::vector<char>(right.size(), 1));
    const auto forward = [&](std::size_t s, std::size_t t) { return related[s][t] != 0; };
    const auto backward = [&](std::size_t t, std::size_t s) { return related[s][t] != 0; };
    const auto survives = [&](std::size_t s, std::size_t t) {
        return on_right.matches(left, s, t, forward) &&
               (relation == Relation::simulation || on_left.matches(right, t, s, backward));
    };
    for (bool changed = true; std::exchange(changed, false);) {
        for (std::size_t s = left.size(); s-- > 0;) {
            for (std::size_t t = right.size(); t-- > 0;) {
                if (forward(s, t) && !survives(s, t)) {
                    related[s][t] = 0;
                    changed = true;
                }
            }
        }
    }
    return related;
}

States start(Relation relation, const Lts& lts) { return is_strong(relation) ? States{0} : closure(lts, {0}); }

States after(Relation relation, const Lts& lts, const States& states, Action action) {
    if (action == delta) {
        States silent = states;
        std::erase_if(silent, [&](std::size_t state) { return !can_refuse(lts, {state}, {x, c}); });
        return silent;
    }
    return is_strong(relation) ? step(lts, states, action) : closure(lts, step(lts, states, action));
}

std::vector<Action> observations(Relation relation) {
    std::vector<Action> actions{a, x, b, c};
    if (is_strong(relation)) {
        actions.push_back(tau);
    } else if (relation == Relation::ioco) {
        actions.push_back(delta);
    }
    return actions;
}

bool can_diverge(const Lts& lts, const States& states) {
    // What can be reached by ever more `tau` steps shrinks, to nothing unless there is a cycle.
    for (States far = closure(lts, states); !far.empty();) {
        States further = step(lts, far, tau);
        if (further == far) {
            return true;
        }
        far = std::move(further);
    }
    return false;
}

bool can_refuse(const Lts& lts, const States& states, const std::set<Action>& actions) {
    return any_of(states, [&](std::size_t state) {
        return all_of(lts[state], [&](const auto& edge) { return edge.first != tau && !actions.contains(edge.first); });
    });
}

std::optional<Answer> decide(Relation relation, const Lts& left, const Lts& right, std::size_t most) {
    if (relates_states(relation)) {
        return Answer{.holds = greatest(relation, left, right)[0][0] != 0};
    }
    return decide_by_traces(relation, left, right, most);
}

}  // namespace lockstep::relations
