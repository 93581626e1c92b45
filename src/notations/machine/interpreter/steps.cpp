#include "notations/machine/interpreter/steps.hpp"

#include <iterator>

namespace lockstep::machine::direct {
namespace {

using Steps = std::vector<Step>;

bool must_move(const Steps& steps) {
    return std::ranges::any_of(steps, [](const Step& step) { return step.waiting.empty(); });
}

void add(Steps& steps, const Steps& more) { steps.insert(steps.end(), more.begin(), more.end()); }

template <class Keeps>
Steps those(Steps steps, const Keeps& keeps) {
    std::erase_if(steps, [&](const Step& step) { return !keeps(step); });
    return steps;
}

Step united(Step a, const Step& b) {
    a.transitions.insert(b.transitions.begin(), b.transitions.end());
    a.waiting.insert(b.waiting.begin(), b.waiting.end());
    a.senders.insert(b.senders.begin(), b.senders.end());
    return a;
}

/// A step of each. Two transitions of one operand that wait for the same rendezvous can never fire together, so such a
/// step is left out at once.
Steps product(const Steps& left, const Steps& right) {
    Steps all;
    for (const Step& a : left) {
        for (const Step& b : right) {
            checkpoint();
            if (Step both = united(a, b); both.waiting.size() == a.waiting.size() + b.waiting.size()) {
                all.push_back(std::move(both));
            }
        }
    }
    return all;
}

/// A step of each of one or more operands, among which are all that `is_needed`.
Steps together(const std::vector<Steps>& operands, bool (*is_needed)(const Steps&)) {
    Steps all{Step()};
    for (const Steps& operand : operands) {
        Steps with = product(all, operand);
        if (is_needed(operand)) {
            all = std::move(with);
        } else {
            add(all, with);
        }
    }
    return those(std::move(all), [](const Step& step) { return !step.transitions.empty(); });
}

class Composer {
  public:
    Composer(const Chart& chart, const Snapshot& snapshot, Enabling& enabling)
        : chart_(chart), snapshot_(snapshot), enabling_(enabling) {
        for (const TransitionId id : enabling.candidates()) {
            Step alone{.transitions = {id}};
            if (const std::optional<Transition::Meeting>& meeting = chart.transitions[id].meeting) {
                alone.waiting[meeting->state] = id;
            }
            own_[chart.transitions[id].scope].push_back({std::move(alone)});
        }
    }

    Steps steps(StateId id) {
        const auto next_scope = own_.lower_bound(id);
        if (next_scope == own_.end() || !chart_.contains(id, next_scope->first)) {
            return {};
        }
        std::vector<Steps> parts = next_scope->first == id ? next_scope->second : std::vector<Steps>();
        parts.push_back(from_children(id));
        return chart_.semantics.selects_by_document ? together(parts, must_move) : any_one(parts);
    }

  private:
    static Steps any_one(const std::vector<Steps>& operands) {
        Steps all;
        std::ranges::for_each(operands, [&](const Steps& operand) { add(all, operand); });
        return all;
    }

    /// A child that is not active has no candidates, and so no steps.
    Steps from_children(StateId id) {
        const State& state = chart_.states[id];
        std::vector<Steps> operands(state.children.size());
        std::ranges::transform(state.children, operands.begin(), [&](StateId child) { return steps(child); });
        switch (state.kind) {
            case Kind::simultaneous:
            case Kind::ordered:
                return together(operands, must_move);
            case Kind::independent:
                return together(operands, [](const Steps&) { return false; });
            case Kind::cascade: {
                const auto first = std::ranges::find_if(operands, must_move);
                return any_one({operands.begin(), first == operands.end() ? first : first + 1});
            }
            case Kind::alternate: {
                const auto turn = snapshot_.turns.find(id);
                const bool is_kept = turn != snapshot_.turns.end() && must_move(operands[place_of(turn->second)]);
                return is_kept ? operands[place_of(turn->second)] : any_one(operands);
            }
            case Kind::sync:
                return synchronised(state, operands);
            case Kind::rendezvous:
                return met(id, operands);
            default:
                return any_one(operands);
        }
    }

    std::size_t place_of(StateId child) const {
        const std::vector<StateId>& siblings = chart_.states[chart_.states[child].parent].children;
        return std::ranges::lower_bound(siblings, child) - siblings.begin();
    }

    Steps synchronised(const State& state, const std::vector<Steps>& operands) const {
        const auto shared_needs = [&](TransitionId id) {
            std::set<EventId> events;
            for (const Trigger::Pattern& pattern : chart_.transitions[id].trigger.all) {
                if (state.partners.contains(pattern.event)) {
                    events.insert(pattern.event);
                }
            }
            return events;
        };
        const auto all_need = [&](std::set<EventId> events) {
            return [&, events = std::move(events)](const Step& step) {
                return std::ranges::all_of(step.transitions, [&](TransitionId id) {
                    return step.senders.contains(id) || shared_needs(id) == events;
                });
            };
        };
        Steps all = those(any_one(operands), all_need({}));
        for (const auto& [event, partners] : state.partners) {
            Steps joint{Step()};
            for (const StateId partner : partners) {
                joint = product(joint, those(operands[place_of(partner)], all_need({event})));
            }
            add(all, joint);
        }
        return all;
    }

    Steps met(StateId id, const std::vector<Steps>& operands) {
        Steps all = those(any_one(operands), [&](const Step& step) { return !step.waiting.contains(id); });
        std::vector<std::pair<std::size_t, Step>> offers;
        for (std::size_t i = 0; i < operands.size(); ++i) {
            for (Step& step : those(operands[i], [&](const Step& other) { return other.waiting.contains(id); })) {
                offers.emplace_back(i, std::move(step));
            }
        }
        for (const auto& [from, sending] : offers) {
            for (const auto& [to, receiving] : offers) {
                checkpoint();
                const TransitionId sender = sending.waiting.at(id);
                const TransitionId receiver = receiving.waiting.at(id);
                const Transition::Meeting& send = *chart_.transitions[sender].meeting;
                const Transition::Meeting& receive = *chart_.transitions[receiver].meeting;
                if (from != to && !send.receives() && receive.receives() && send.event == receive.event &&
                    enabling_.accepts(receiver, sender)) {
                    Step a = sending;
                    Step b = receiving;
                    a.waiting.erase(id);
                    b.waiting.erase(id);
                    b.senders[receiver] = sender;
                    add(all, product({a}, {b}));
                }
            }
        }
        return all;
    }

    const Chart& chart_;
    const Snapshot& snapshot_;
    Enabling& enabling_;
    std::map<StateId, std::vector<Steps>> own_;  // for each scope its candidates, each as an operand with one step
};

}  // namespace

std::vector<Step> steps_of_root(const Chart& chart, const Snapshot& snapshot, Enabling& enabling) {
    return Composer(chart, snapshot, enabling).steps(0);
}

}  // namespace lockstep::machine::direct
