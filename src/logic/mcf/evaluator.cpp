#include "logic/mcf/evaluator.hpp"

#include <algorithm>
#include <deque>
#include <stdexcept>

#include "base/budget.hpp"
#include "logic/mcf/functions.hpp"
#include "lts/label_parts.hpp"

namespace lockstep::logic::mcf {
namespace {

/// A range of numbers in two or three parts: around the middle one of the sorted `points` in it, or else in halves.
std::vector<Datum> split(const Datum& range, const std::vector<std::int64_t>& points) {
    const auto first = std::ranges::lower_bound(points, range.low);
    const auto last = std::ranges::upper_bound(points, range.high);
    std::int64_t middle = 0;
    if (first != last) {
        middle = first[(last - first) / 2];
    } else if (range.high == Datum::infinity && range.low >= 0) {
        middle = std::min(2 * range.low, Datum::infinity - 2);
    } else if (range.low == -Datum::infinity && range.high <= 0) {
        middle = std::max(2 * range.high, -Datum::infinity + 2);
    } else if (range.low > 0 || range.high < 0) {
        middle = range.low + (range.high - range.low) / 2;
    }
    if (middle < range.low || middle > range.high) {
        return {};
    }
    std::vector<Datum> parts{Datum::number(middle)};
    if (range.low < middle) {
        parts.push_back(Datum::range(range.low, middle - 1));
    }
    if (middle < range.high) {
        parts.push_back(Datum::range(middle + 1, range.high));
    }
    return parts;
}

std::vector<Piece> cut_numbers(const Datum& whole, const std::vector<Datum>& hints, std::size_t most,
                               const std::function<bool(const Datum&)>& varies) {
    std::vector<std::int64_t> points;
    for (const Datum& hint : hints) {
        if (hint.is_point()) {
            points.push_back(hint.low);
        }
    }
    std::ranges::sort(points);
    std::vector<Piece> pieces;
    for (std::deque<Datum> open{whole}; !open.empty(); open.pop_front()) {
        const Datum& range = open.front();
        const bool may_split = !range.is_point() && pieces.size() + open.size() < most;
        const std::vector<Datum> parts = may_split && varies(range) ? split(range, points) : std::vector<Datum>();
        if (parts.empty()) {
            pieces.push_back({range});
        }
        open.insert(open.end(), parts.begin(), parts.end());
    }
    return pieces;
}

/// Adds the parts of `value` that stand where `pattern` has the variable.
void collect(const Node& pattern, const Datum& value, std::size_t slot, std::vector<Datum>& found) {
    if (pattern.kind == Kind::bound && pattern.index == slot) {
        found.push_back(value);
    }
    const bool alike = pattern.kind == Kind::list ? value.kind == Datum::Kind::list
                                                  : pattern.kind != Kind::call && pattern.name == value.name;
    for (std::size_t i = 0; alike && pattern.operands.size() == value.parts.size() && i < value.parts.size(); ++i) {
        collect(pattern.operands[i], value.parts[i], slot, found);
    }
}

void collect_in_actions(const Node& formula, const std::vector<Datum>& actions, std::size_t slot,
                        std::vector<Datum>& found) {
    if ((formula.slots >> slot & 1) == 0) {
        return;
    }
    for (const Datum& action : formula.kind == Kind::action ? std::span(actions) : std::span<const Datum>()) {
        collect(formula, action, slot, found);
    }
    for (const Node& operand : formula.operands) {
        collect_in_actions(operand, actions, slot, found);
    }
}

/// Whether the actions can be paired off, from the `next` one on.
std::optional<bool> pair_off(const std::vector<Datum>& wanted, std::size_t next, std::vector<Datum>& offered) {
    std::optional<bool> possible = next == wanted.size();
    for (std::size_t i = next; i < offered.size() && possible != true; ++i) {
        checkpoint();
        if (const std::optional<bool> same = are_equal(wanted[next], offered[i]); same != false) {
            std::swap(offered[next], offered[i]);
            const std::optional<bool> rest = pair_off(wanted, next + 1, offered);
            std::swap(offered[next], offered[i]);
            possible = rest == false ? possible : same == true ? rest : std::nullopt;
        }
    }
    return possible;
}

bool has_part_named(const Datum& datum, const std::string& name) {
    return std::ranges::any_of(datum.parts,
                               [&](const Datum& part) { return part.name == name || has_part_named(part, name); });
}

}  // namespace

std::string Environment::key(std::uint64_t wanted) const {
    std::string text;
    for (std::size_t slot = 0; slot < slots.size(); ++slot) {
        if ((wanted >> slot & 1) != 0) {
            slots[slot].append_key(text);
        }
    }
    return text;
}

std::vector<Piece> cut(const Sort& sort, const std::vector<Datum>& hints, std::size_t most,
                       const std::function<bool(const Datum&)>& varies) {
    if (sort.is_number()) {
        return cut_numbers(Datum::any(sort), hints, most, varies);
    }
    if (!varies({})) {
        return {{}};
    }
    if (sort.kind == Sort::Kind::boolean) {
        return {{Datum::boolean(false)}, {Datum::boolean(true)}};
    }
    std::vector<Piece> pieces;
    if (sort.kind == Sort::Kind::enumeration) {
        for (const std::string& name : sort.values) {
            pieces.push_back({{.kind = Datum::Kind::term, .name = name}});
        }
        return pieces;
    }
    for (const Datum& hint : hints) {
        pieces.push_back({hint});
    }
    pieces.push_back({{.parts = hints}, hints.empty() || sort.kind == Sort::Kind::list});
    return pieces;
}

Evaluator::Evaluator(const lts::Signature& signature, std::size_t most_pieces)
    : signature_(signature), most_pieces_(most_pieces), actions_(signature.labels.size()) {
    for (lts::LabelId label = 0; label < actions_.size(); ++label) {
        checkpoint();
        if (signature.labels[label].direction == lts::Direction::internal) {
            continue;
        }
        for (const lts::Application& action : lts::actions_of(signature.labels[label])) {
            Datum& term =
                actions_[label].emplace_back(Datum{.kind = Datum::Kind::term, .name = std::string(action.name)});
            std::ranges::transform(action.arguments, std::back_inserter(term.parts), Datum::parse);
        }
    }
}

bool Evaluator::has_constructor(const std::string& name) const {
    return std::ranges::any_of(actions_, [&](const std::vector<Datum>& actions) {
        return std::ranges::any_of(actions, [&](const Datum& action) { return has_part_named(action, name); });
    });
}

bool Evaluator::may_have_constructors(const std::string& action) const {
    bool exists = false;
    for (const std::vector<Datum>& terms : actions_) {
        for (const Datum& term : terms) {
            const auto is_plain = [](const Datum& part) {
                return part.kind == Datum::Kind::boolean || part.kind == Datum::Kind::number;
            };
            if (term.name == action && !std::ranges::all_of(term.parts, is_plain)) {
                return true;
            }
            exists = exists || (term.name == action && !term.parts.empty());
        }
    }
    return !exists;
}

std::vector<Piece> Evaluator::pieces_of(const Sort& sort, const std::vector<Datum>& hints,
                                        const std::function<bool(const Datum&)>& varies) {
    constexpr std::size_t patience = 8;
    const std::size_t most = exhausted_cuts_ < patience ? most_pieces_ : std::min(most_pieces_, 2 * hints.size() + 4);
    std::vector<Piece> pieces = cut(sort, hints, most, varies);
    exhausted_cuts_ += sort.is_number() && pieces.size() >= most ? 1 : 0;
    return pieces;
}

const std::vector<Datum>& Evaluator::hints(const Node& quantifier) {
    const auto [entry, added] = hints_.try_emplace(&quantifier);
    if (added) {
        const Binder& binder = quantifier.binders.front();
        std::vector<Datum> found;
        for (const std::vector<Datum>& actions : actions_) {
            collect_in_actions(quantifier.operands.front(), actions, binder.slot, found);
        }
        // One name may be several actions, over different sorts. Numbers count as values of a named sort only if no
        // constructor does.
        const auto is_term = [](const Datum& datum) { return datum.kind == Datum::Kind::term; };
        const bool only_terms = binder.sort.kind == Sort::Kind::opaque && std::ranges::any_of(found, is_term);
        std::map<std::string, Datum> distinct;
        for (Datum& datum : found) {
            if (binder.sort.kind == Sort::Kind::list ? datum.kind == Datum::Kind::list
                                                     : !only_terms || is_term(datum)) {
                std::string key;
                datum.append_key(key);
                distinct.try_emplace(std::move(key), std::move(datum));
            }
        }
        for (auto& [key, datum] : distinct) {
            entry->second.push_back(std::move(datum));
        }
    }
    return entry->second;
}

std::vector<Datum> Evaluator::values(const Node& node, Environment& environment, Context context) {
    std::vector<Datum> all;
    all.reserve(node.operands.size());
    for (const Node& operand : node.operands) {
        all.push_back(evaluate(operand, environment, context));
    }
    return all;
}

Datum Evaluator::junction(const Node& node, Environment& environment, Context context) {
    const bool decisive = node.kind != Kind::conjunction;
    Datum result = Datum::boolean(!decisive);
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
        const std::optional<bool> truth = evaluate(node.operands[i], environment, context).truth();
        if (!truth) {
            result = {};
        } else if ((*truth != (node.kind == Kind::implication && i == 0)) == decisive) {
            return Datum::boolean(decisive);
        }
    }
    return result;
}

Datum Evaluator::quantify(const Node& node, Environment& environment, Context context) {
    const Binder& binder = node.binders.front();
    const auto body = [&](const Datum& values, bool roughly) {
        environment[binder.slot] = values;
        return evaluate(node.operands.front(), environment, {context.label, roughly}).truth();
    };
    if (const std::optional<bool> truth = body(Datum::any(binder.sort), true); truth || context.roughly) {
        return Datum::boolean(truth);
    }
    std::vector<Datum> own_hints;
    if (context.label && binder.sort.is_number()) {
        collect_in_actions(node.operands.front(), actions_[*context.label], binder.slot, own_hints);
    }
    const bool decisive = node.kind == Kind::exists;
    bool decided = false;
    const std::vector<Piece> pieces =
        pieces_of(binder.sort, binder.sort.is_number() ? own_hints : hints(node), [&](const Datum& values) {
            const std::optional<bool> truth = decided ? std::optional(decisive) : body(values, true);
            decided = truth == decisive;
            return !truth;
        });
    Datum result = Datum::boolean(!decisive);
    for (const Piece& piece : pieces) {
        const std::optional<bool> truth = body(piece.values, false);
        if (truth == decisive && piece.certain) {
            return Datum::boolean(decisive);
        }
        result = truth == !decisive ? result : Datum{};
    }
    return result;
}

Datum Evaluator::multi_action(const Node& node, Environment& environment, Context context) {
    std::vector<Datum>& offered = actions_[*context.label];
    const auto is_offered = [&](const Node& action) {
        return std::ranges::count(offered, action.name, &Datum::name) > 0;
    };
    if (offered.size() != node.operands.size() || !std::ranges::all_of(node.operands, is_offered)) {
        return Datum::boolean(false);
    }
    return Datum::boolean(pair_off(values(node, environment, context), 0, offered));
}

Datum Evaluator::evaluate(const Node& node, Environment& environment, Context context) {
    checkpoint();
    switch (node.kind) {
        case Kind::truth:
        case Kind::falsity:
            return Datum::boolean(node.kind == Kind::truth);
        case Kind::negation: {
            const std::optional<bool> truth = evaluate(node.operands.front(), environment, context).truth();
            return truth ? Datum::boolean(!*truth) : Datum{};
        }
        case Kind::conjunction:
        case Kind::disjunction:
        case Kind::implication:
            return junction(node, environment, context);
        case Kind::forall:
        case Kind::exists:
            return quantify(node, environment, context);
        case Kind::val:
            return evaluate(node.operands.front(), environment, context);
        case Kind::multi_action:
            return multi_action(node, environment, context);
        case Kind::label_text:
            return Datum::boolean(signature_.labels.find(node.name) == context.label);
        case Kind::number:
            return Datum::parse(node.name);
        case Kind::bound:
            return environment[node.index];
        case Kind::variable: {
            const auto fixed = environment.variables.find(node.index);
            return fixed == environment.variables.end()
                       ? Datum{}
                       : Datum::parse(signature_.variables[node.index].type->spell(fixed->second));
        }
        case Kind::action:
        case Kind::constructor:
            return {.kind = Datum::Kind::term, .name = node.name, .parts = values(node, environment, context)};
        case Kind::list:
            return {.kind = Datum::Kind::list, .parts = values(node, environment, context)};
        case Kind::call:
            return find_function(node.name, node.operands.size())->apply(values(node, environment, context));
        default:
            throw std::logic_error("a state formula was evaluated as data");
    }
}

}  // namespace lockstep::logic::mcf
