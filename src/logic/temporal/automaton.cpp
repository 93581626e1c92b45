#include "logic/temporal/automaton.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/diagnostic.hpp"
#include "lts/components.hpp"

namespace lockstep::logic::temporal {
namespace {

constexpr std::uint32_t truth = 0;
constexpr std::uint32_t falsity = 1;

/// Adds an option unless one that asks no more is there, and drops those that ask more.
template <class Promise>
void offer(std::vector<Promise>& options, Promise option) {
    checkpoint();
    const auto asks_no_more = [](const Promise& a, const Promise& b) {
        return (a.put_off & ~b.put_off) == 0 && std::ranges::includes(b.next, a.next);
    };
    if (std::ranges::none_of(options, [&](const Promise& other) { return asks_no_more(other, option); })) {
        std::erase_if(options, [&](const Promise& other) { return asks_no_more(option, other); });
        options.push_back(std::move(option));
    }
}

template <class Options>
Options either(Options options, const Options& more) {
    for (const auto& option : more) {
        offer(options, option);
    }
    return options;
}

template <class Promise>
std::vector<Promise> both(const std::vector<Promise>& left, const std::vector<Promise>& right) {
    std::vector<Promise> options;
    for (const Promise& a : left) {
        for (const Promise& b : right) {
            Promise joined{{}, a.put_off | b.put_off};
            std::ranges::set_union(a.next, b.next, std::back_inserter(joined.next));
            offer(options, std::move(joined));
        }
    }
    return options;
}

}  // namespace

Automaton::Automaton(const Formula& formula)
    : location_(formula.location), nodes_{{Kind::truth, {}}, {Kind::falsity, {}}} {
    state_of({{translate(formula, false)}, 0});
    state_of({});
    std::vector<bool> released(nodes_.size());
    for (Id id = nodes_.size(); id-- > 0;) {  // a node comes after its parts
        const Node& node = nodes_[id];
        recurring_ |= released[id] && node.kind == Kind::until ? std::uint64_t{1} << node.bit : 0;
        for (const Id part : node.parts) {
            released[part] = released[part] || released[id] || node.kind == Kind::release;
        }
    }
}

Automaton::Id Automaton::node(Kind kind, std::vector<Id> parts, std::size_t bit, bool positive) {
    if (kind == Kind::conjunction || kind == Kind::disjunction) {
        const Id neutral = kind == Kind::conjunction ? truth : falsity;
        std::erase(parts, neutral);
        if (std::ranges::count(parts, truth + falsity - neutral) > 0 || parts.empty()) {
            return parts.empty() ? neutral : truth + falsity - neutral;
        }
    } else if (kind != Kind::literal && parts.back() <= falsity) {
        return parts.back();
    }
    const auto [entry, added] = node_ids_.try_emplace({kind, parts, bit, positive}, nodes_.size());
    if (added) {
        nodes_.push_back({kind, std::move(parts), kind == Kind::until ? eventualities_++ : bit, positive});
        needs_cycles_ = needs_cycles_ || kind == Kind::release;
    }
    if (std::max(eventualities_, conditions_.size()) > max_parts) {
        throw InputError(location_, fmt::format("this formula has more than {} conditions or eventualities", max_parts),
                         "split it into several properties");
    }
    return entry->second;
}

Automaton::Id Automaton::translate(const Formula& formula, bool positive) {
    if (formula.op == Op::truth || formula.op == Op::falsity) {
        return (formula.op == Op::truth) == positive ? truth : falsity;
    }
    if (formula.op == Op::negation) {
        return translate(formula.operands.front(), !positive);
    }
    if (formula.is_condition) {
        const auto is_same = [&](const Formula* other) { return same_condition(*other, formula); };
        const std::size_t bit = std::ranges::find_if(conditions_, is_same) - conditions_.begin();
        if (bit == conditions_.size()) {
            conditions_.push_back(&formula);
        }
        return node(Kind::literal, {}, bit, positive);
    }
    const std::pair key{&formula, positive};
    if (!translated_.contains(key)) {
        const Id id = translate_operator(formula, positive);
        translated_[key] = id;
    }
    return translated_[key];
}

Automaton::Id Automaton::translate_operator(const Formula& formula, bool positive) {
    const auto operand = [&](std::size_t i, bool sign) { return translate(formula.operands[i], sign); };
    const Kind all = positive ? Kind::conjunction : Kind::disjunction;
    const Kind any = positive ? Kind::disjunction : Kind::conjunction;
    const Kind until = positive ? Kind::until : Kind::release;
    const Kind release = positive ? Kind::release : Kind::until;
    switch (formula.op) {
        case Op::implication:
            return node(any, {operand(0, !positive), operand(1, positive)});
        case Op::equivalence:
            return node(Kind::disjunction, {node(Kind::conjunction, {operand(0, true), operand(1, positive)}),
                                            node(Kind::conjunction, {operand(0, false), operand(1, !positive)})});
        case Op::next:
            return node(Kind::next, {operand(0, positive)});
        case Op::eventually:
            return node(until, {positive ? truth : falsity, operand(0, positive)});
        case Op::globally:
            return node(release, {positive ? falsity : truth, operand(0, positive)});
        case Op::until:
            return node(until, {operand(0, positive), operand(1, positive)});
        case Op::release:
            return node(release, {operand(0, positive), operand(1, positive)});
        case Op::weak_until:
            return node(release, {operand(1, positive), node(any, {operand(0, positive), operand(1, positive)})});
        default:
            std::vector<Id> parts(formula.operands.size());
            for (std::size_t i = 0; i < parts.size(); ++i) {
                parts[i] = operand(i, positive);
            }
            return node(formula.op == Op::conjunction ? all : any, std::move(parts));
    }
}

/// The ways to meet a formula at a position with this valuation.
const Automaton::Options& Automaton::options(Id id, std::uint64_t valuation, std::map<Id, Options>& known) const {
    if (const auto found = known.find(id); found != known.end()) {
        return found->second;
    }
    const Node& node = nodes_[id];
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
