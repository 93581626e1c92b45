// The values of a sort, and those of them that a guard lets through.

#include <algorithm>
#include <numeric>
#include <utility>

#include "notations/mcrl2/evaluator.hpp"

namespace lockstep::mcrl2 {
namespace {

/// A sort of at most this many values is not worth narrowing.
constexpr Value few = 16;

const Range nothing{1, 0};

Range both(Range a, Range b) {
    return {std::max(a.low, b.low), std::min(a.high, b.high), std::move(a.points.empty() ? b.points : a.points)};
}

Range either(Range a, const Range& b) {
    if (a.empty() || b.empty()) {
        return a.empty() ? b : a;
    }
    if (a.points.empty() || b.points.empty()) {
        a.points.clear();
    } else {
        a.points.insert(a.points.end(), b.points.begin(), b.points.end());
    }
    return {std::min(a.low, b.low), std::max(a.high, b.high), std::move(a.points)};
}

/// Whether the node's value is known before the variable of the binder has one.
bool is_known(const Node& node, const Node& binder) { return node.free.empty() || node.free.back() < binder.value; }

}  // namespace

std::vector<std::vector<Value>> Evaluator::combinations(std::span<const Sort* const> sorts) {
    std::vector<std::vector<Value>> all(size_of_product(sorts), std::vector<Value>(sorts.size()));
    for (std::size_t row = 0; row < all.size(); ++row) {
        for (std::size_t rest = row, i = sorts.size(); i-- > 0; rest /= sorts[i]->size) {
            all[row][i] = values(*sorts[i])[rest % sorts[i]->size];
        }
    }
    return all;
}

const std::vector<Value>& Evaluator::values(const Sort& sort) {
    Domain& domain = domains_[sort.id];
    if (!domain.values.empty()) {
        return domain.values;
    }
    const Frame level(*this, program.syntax.init);
    const auto add_all = [&](Value first, const std::vector<const Sort*>& sorts) {
        for (std::vector<Value>& row : combinations(sorts)) {
            row.insert(row.begin(), first);
            domain.values.push_back(terms.add(row));
            domain.places.emplace(domain.values.back(), domain.values.size() - 1);
        }
    };
    if (sort.kind == Sort::Kind::boolean) {
        domain.values = {0, 1};
    } else if (sort.kind == Sort::Kind::function) {
        add_all(table, std::vector(size_of_product(sort.arguments()), sort.parts.back()));
    }
    for (const Sort::Constructor& constructor : sort.constructors) {
        add_all(constructor.function, constructor.fields);
    }
    return domain.values;
}

/// In `values(sort)`.
std::size_t Evaluator::place_of(Value value, const Sort& sort) {
    if (sort.kind == Sort::Kind::boolean || sort.is_enumeration) {
        return sort.is_enumeration ? value - sort.constructors[0].function : value;
    }
    values(sort);
    return domains_[sort.id].places.at(value);
}

/// For a comparison of the variable with something known.
Range Evaluator::compared_range(const Node& node, bool wanted, const Node& binder, Value* slots) {
    const auto is_variable = [&](const Node& part) { return part.op == Op::slot && part.value == binder.value; };
    const bool is_left = is_variable(node.parts[0]);
    const Node& other = node.parts[is_left ? 1 : 0];
    if (!is_variable(node.parts[is_left ? 0 : 1]) || !is_known(other, binder)) {
        return {};
    }
    const Value bound = value(other, slots);
    if (is_undefined(bound)) {
        return {};
    }
    if (node.op == Op::member || node.op == Op::equal || node.op == Op::unequal) {
        if (wanted == (node.op == Op::unequal) || (node.op == Op::member && !is_left) ||
            (!binder.about->is_number() && !fits(node.about, binder.about))) {
            return {};
        }
        std::vector<Value> points = node.op == Op::member ? elements(bound, node) : std::vector{bound};
        return points.empty() ? nothing : Range{std::ranges::min(points), std::ranges::max(points), std::move(points)};
    }
    if (!binder.about->is_number()) {
        return {};
    }
    const bool is_upper = ((node.op == Op::less || node.op == Op::at_most) == is_left) == wanted;
    const Value gap = (node.op == Op::less || node.op == Op::greater) == wanted ? 1 : 0;
    return is_upper ? Range{.high = bound - gap} : Range{.low = bound + gap};
}

/// Holds each value of the binder's variable for which a condition may be `wanted`, or a process may take a step.
Range Evaluator::range(const Node& node, bool wanted, const Node& binder, Value* slots) {
    const Frame level(*this, node);
    const std::vector<Node>& parts = node.parts;
    const auto of = [&](const Node& part, bool truth) { return range(part, truth, binder, slots); };
    const auto guarded = [&](bool truth, const Node& branch) {
        Range guard = of(parts[0], truth);
        return guard.empty() ? guard : both(std::move(guard), of(branch, wanted));
    };
    if (node.op < Op::delta && is_known(node, binder)) {
        return value(node, slots) == (wanted ? 0 : 1) ? nothing : Range();
    }
    switch (node.op) {
        case Op::delta:
            return nothing;
        case Op::not_:
            return of(parts[0], !wanted);
        case Op::forall:
        case Op::exists:
        case Op::sum:
        case Op::sequence:
            return of(parts[0], wanted);
        case Op::if_:
        case Op::condition:
            return either(guarded(true, parts[1]), parts.size() == 2 ? nothing : guarded(false, parts[2]));
        case Op::implies:
            return wanted ? either(of(parts[0], false), of(parts[1], true)) : guarded(true, parts[1]);
        case Op::and_:
        case Op::or_:
        case Op::choice: {
            const bool needs_all = (node.op == Op::and_) == wanted;
            Range all = needs_all ? Range() : nothing;
            for (auto part = parts.begin(); part != parts.end() && !(needs_all && all.empty()); ++part) {
                all = needs_all ? both(std::move(all), of(*part, wanted)) : either(std::move(all), of(*part, wanted));
            }
            return all;
        }
        default:
            return node.op == Op::member || (node.op >= Op::equal && node.op <= Op::at_least)
                       ? compared_range(node, wanted, binder, slots)
                       : Range();
    }
}

std::optional<std::vector<Value>> Evaluator::candidates(const Node& binder, Value* slots) {
    const Sort& sort = *binder.about;
    if (sort.size <= few) {
        return values(sort);
    }
    Range found = both(range(binder.parts[0], binder.op != Op::forall, binder, slots), {.low = sort.lowest()});
    std::vector<Value>& points = found.points;
    if (found.empty() || !points.empty()) {
        std::erase_if(points, [&](Value point) { return point < found.low || point > found.high; });
        std::ranges::sort(points);
        points.erase(std::unique(points.begin(), points.end()), points.end());
    } else if (sort.size <= max_values) {
        return values(sort);
    } else if (sort.is_number() && -infinity < found.low && found.high < std::min(found.low + max_values, infinity)) {
        points.resize(found.high - found.low + 1);
        std::iota(points.begin(), points.end(), found.low);
    } else if (!std::ranges::binary_search(binder.parts[0].free, binder.value)) {
        points = {undefined(binder)};  // nothing reads it
    } else {
        return std::nullopt;
    }
    return std::move(points);
}

}  // namespace lockstep::mcrl2
