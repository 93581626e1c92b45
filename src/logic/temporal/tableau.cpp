#include "logic/temporal/tableau.hpp"

#include <fmt/core.h>

#include "base/diagnostic.hpp"

namespace lockstep::logic::temporal {
namespace {

constexpr std::uint32_t truth = 0;
constexpr std::uint32_t falsity = 1;

}  // namespace

Tableau::Promise Tableau::Promise::joined(const Promise& other) const {
    Promise both{{}, put_off | other.put_off};
    std::ranges::set_union(next, other.next, std::back_inserter(both.next));
    return both;
}

Tableau::Tableau(const Formula& formula)
    : location_(formula.location), nodes_{{Kind::truth, {}}, {Kind::falsity, {}}}, root_(translate(formula, false)) {
    std::vector<bool> released(nodes_.size());
    for (Id id = nodes_.size(); id-- > 0;) {  // a node comes after its parts
        const Node& node = nodes_[id];
        recurring_ |= released[id] && node.kind == Kind::until ? std::uint64_t{1} << node.bit : 0;
        for (const Id part : node.parts) {
            released[part] = released[part] || released[id] || node.kind == Kind::release;
        }
    }
}

Tableau::Id Tableau::node(Kind kind, std::vector<Id> parts, std::size_t bit, bool positive) {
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

Tableau::Id Tableau::translate(const Formula& formula, bool positive) {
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

Tableau::Id Tableau::translate_operator(const Formula& formula, bool positive) {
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

}  // namespace lockstep::logic::temporal
