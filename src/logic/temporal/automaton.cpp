#include "logic/temporal/automaton.hpp"

#include <algorithm>
#include <ranges>

#include "lts/components.hpp"

namespace lockstep::logic::temporal {
namespace {

using Kind = Tableau::Kind;
using Promise = Tableau::Promise;
using Options = std::vector<Promise>;

/// Adds an option unless one that asks no more is there, and drops those that ask more.
void offer(Options& options, Promise option) {
    checkpoint();
    if (std::ranges::none_of(options, [&](const Promise& other) { return other.asks_no_more_than(option); })) {
        std::erase_if(options, [&](const Promise& other) { return option.asks_no_more_than(other); });
        options.push_back(std::move(option));
    }
}

Options either(Options options, const Options& more) {
    for (const auto& option : more) {
        offer(options, option);
    }
    return options;
}

Options both(const Options& left, const Options& right) {
    Options options;
    for (const Promise& a : left) {
        for (const Promise& b : right) {
            offer(options, a.joined(b));
        }
    }
    return options;
}

}  // namespace

Automaton::Automaton(const Formula& formula) : tableau_(formula) {
    state_of({{tableau_.root()}, 0});
    state_of({});
}

/// The ways to meet a formula at a position with this valuation.
const Automaton::Options& Automaton::options(Id id, std::uint64_t valuation, std::map<Id, Options>& known) const {
    if (const auto found = known.find(id); found != known.end()) {
        return found->second;
    }
    const Tableau::Node& node = tableau_[id];
    const auto part = [&](std::size_t i) -> const Options& { return options(node.parts[i], valuation, known); };
    Options result;
    switch (node.kind) {
        case Kind::falsity:
            break;
        case Kind::literal:
            result.resize(((valuation >> node.bit & 1) != 0) == node.positive ? 1 : 0);
            break;
        case Kind::truth:
        case Kind::conjunction:
            result.resize(1);
            for (std::size_t i = 0; i < node.parts.size(); ++i) {
                result = both(result, part(i));
            }
            break;
        case Kind::disjunction:
            for (std::size_t i = 0; i < node.parts.size(); ++i) {
                result = either(std::move(result), part(i));
            }
            break;
        case Kind::next:
            result = {{node.parts, 0}};
            break;
        case Kind::until:
            result = either(part(1), both(part(0), {{{id}, std::uint64_t{1} << node.bit}}));
            break;
        case Kind::release:
            result = both(part(1), either(part(0), {{{id}, 0}}));
            break;
    }
    return known[id] = std::move(result);
}

Automaton::State Automaton::state_of(const Promise& promise) {
    const auto [entry, added] = state_ids_.try_emplace(promise, states_.size());
    if (added) {
        states_.push_back({promise});
    }
    return entry->second;
}

std::span<const Automaton::State> Automaton::look_up(State state, std::uint64_t valuation) {
    if (const auto found = transitions_.find({state, valuation}); found != transitions_.end()) {
        return found->second;
    }
    std::map<Id, Options> known;
    Options ways(1);
    for (const Id id : states_[state].promise.next) {
        ways = both(ways, options(id, valuation, known));
    }
    std::vector<State>& targets = transitions_[{state, valuation}];
    for (const Promise& way : ways) {
        targets.push_back(state_of(way));
    }
    if (valuation < nearby) {
        states_[state].known[valuation] = &targets;
    }
    return targets;
}

bool Automaton::leads_to_violation(std::span<const State> states, std::uint64_t valuation) {
    std::vector<State> reached(states.begin(), states.end());
    for (std::size_t i = 0; i < reached.size() && reached[i] != violated; ++i) {
        for (const State next : successors(reached[i], valuation)) {
            if (std::ranges::find(reached, next) == reached.end()) {
                reached.push_back(next);
            }
        }
    }
    return std::ranges::find(reached, violated) != reached.end();
}

Flags Automaton::accepting_components(Budget& budget) const {
    std::vector<std::vector<State>> edges(states_.size());
    for (const auto& [from, targets] : transitions_) {
        edges[from.first].insert(edges[from.first].end(), targets.begin(), targets.end());
    }
    Flags accepting(states_.size());
    lts::ComponentFinder(states_.size(), budget)
        .find(
            std::views::iota(State{0}, static_cast<State>(states_.size())),
            [&](State state) { return std::span(edges[state]); }, [](State target) { return target; },
            [&](std::span<const State> members) {
                std::uint64_t always_put_off = ~std::uint64_t{0};
                for (const State state : members) {
                    always_put_off &= put_off(state);
                }
                for (const State state : members) {
                    accepting[state] = always_put_off == 0 ? 1 : 0;
                }
            });
    return accepting;
}

}  // namespace lockstep::logic::temporal
