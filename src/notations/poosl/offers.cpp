#include "notations/poosl/offers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "notations/poosl/value_sets.hpp"

namespace lockstep::poosl {
namespace {

constexpr std::int64_t max_offers = 10'000;

/// What a condition leaves of the values of one variable.
struct Bounds {
    std::int64_t low = -max_integer;
    std::int64_t high = max_integer;
    std::optional<std::set<Value>> strings;
};

Bounds combined(Op op, Bounds a, const Bounds& b) {
    if (a.strings && b.strings) {
        a.strings->insert(b.strings->begin(), b.strings->end());
    }
    if (op == Op::and_) {
        return {std::max(a.low, b.low), std::min(a.high, b.high), a.strings ? a.strings : b.strings};
    }
    return {std::min(a.low, b.low), std::max(a.high, b.high), b.strings ? a.strings : b.strings};
}

bool reads_any(const Program& program, Id id, std::span<const Id> slots) {
    const Node& node = program.nodes[id];
    bool found = node.op == Op::variable && std::ranges::find(slots, node.value) != slots.end();
    for (Id i = 0; i < node.count && !found; ++i) {
        found = reads_any(program, node.first + i, slots);
    }
    return found;
}

Bounds bounds_of(const Program& program, const Edge& edge, Id slot, Id condition) {
    const Node& node = program.nodes[condition];
    if (node.op == Op::and_ || node.op == Op::or_) {
        return combined(node.op, bounds_of(program, edge, slot, node.first),
                        bounds_of(program, edge, slot, node.first + 1));
    }
    const bool equal = node.op == Op::equal || node.op == Op::identical;
    for (Id side = 0; side < 2 && (equal || (is_comparison(node.op) && !is_equality(node.op))); ++side) {
        const Node& operand = program.nodes[node.first + side];
        const Id other = node.first + 1 - side;
        if (operand.op != Op::variable || operand.value != slot || reads_any(program, other, edge.values)) {
            continue;
        }
        const ValueSet limits = values_of(program, other);
        Bounds bounds = limits.any_integer ? Bounds() : Bounds{max_integer, -max_integer};
        std::set<Value> strings;
        for (const Value limit : limits.listed) {
            if (sort_of(limit) == Sort::integer) {
                bounds = {std::min(bounds.low, number(limit)), std::max(bounds.high, number(limit))};
            } else if (sort_of(limit) == Sort::string) {
                strings.insert(limit);
            }
        }
        if (equal || limits.any_integer) {
            return {bounds.low, bounds.high, equal ? std::optional(strings) : std::nullopt};
        }
        const int strict = node.op == Op::less || node.op == Op::greater ? 1 : 0;
        const bool is_upper = (node.op == Op::less || node.op == Op::at_most) == (side == 0);
        return is_upper ? Bounds{.high = bounds.high - strict} : Bounds{.low = bounds.low + strict};
    }
    return {};
}

}  // namespace

std::vector<std::vector<Value>> offers_for(const Program& program, const Edge& edge, const Message& declared) {
    std::vector<std::vector<Value>> offers;
    for (const Id slot : edge.values) {
        const std::string& type = declared.types[offers.size()].text;
        const Location& variable = edge.message->variables[offers.size()].location;
        const bool bounded = edge.condition != none && std::ranges::count(edge.values, slot) == 1;
        const Bounds bounds = bounded ? bounds_of(program, edge, slot, edge.condition) : Bounds();
        std::vector<Value>& values = offers.emplace_back();
        if (type == "Boolean") {
            values = {boolean(false), boolean(true)};
        } else if (type == "Nil") {
            values = {nil};
        } else if (type == "String" && bounds.strings) {
            values.assign(bounds.strings->begin(), bounds.strings->end());
        } else if (type == "Integer" && bounds.high - bounds.low < max_offers) {
            for (std::int64_t n = bounds.low; n <= bounds.high; ++n) {
                values.push_back(integer(n));
            }
            std::ranges::sort(values);
        } else {
            throw InputError(
                variable,
                fmt::format("an unbounded {} from the environment is outside the supported subset of POOSL", type),
                type == "Object" ? "declare the value as a Boolean, an Integer or a String"
                : type == "String"
                    ? fmt::format(R"(list the values, as in ({0} | ({0} = "on") | ({0} = "off")))", variable.text())
                    : fmt::format("allow at most {1} values, as in ({0} | ({0} >= 0) & ({0} < 8))", variable.text(),
                                  format_count(max_offers)));
        }
    }
    return offers;
}

}  // namespace lockstep::poosl
