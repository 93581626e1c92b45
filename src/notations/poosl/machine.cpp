#include "notations/poosl/machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/budget.hpp"
#include "base/text.hpp"

namespace lockstep::poosl {
namespace {

constexpr std::size_t max_turns = 1'000'000;
constexpr const char* nil_hint = "a variable is nil until something is assigned to it";

}  // namespace

Layout::Layout(const Program& program) : slots(program.slots.size()), killed(program.threads.size()) {
    std::size_t used = 0;
    const auto add = [&](Value largest) {
        const std::size_t width = std::bit_width(largest | 1);
        used += used % 64 + width > 64 ? 64 - used % 64 : 0;
        const Field field{static_cast<Id>(used / 64), static_cast<Id>(used % 64), ~lts::Word{0} >> (64 - width)};
        used += width;
        return field;
    };
    const auto add_slots = [&](bool temporaries) {
        for (std::size_t i = 0; i < slots.size(); ++i) {
            const ValueSet& set = program.slots[i].values;
            if ((program.slots[i].role == Slot::Role::temporary) == temporaries) {
                slots[i] = add(set.any_integer ? integer(max_integer) : set.listed.empty() ? nil : set.listed.back());
            }
        }
    };
    for (const Thread& thread : program.threads) {
        counters.push_back(add(thread.points.size()));
    }
    add_slots(false);
    bits = used;
    used = (used / 64 + 1) * 64;
    add_slots(true);
    words = used / 64 + 1;

    for (const Point& point : program.points) {
        if (point.statement->kind != Statement::Kind::abort) {
            continue;
        }
        std::vector<Field>& fields = killed[point.threads[0]];
        for (const Id thread : program.family(point.threads[0])) {
            checkpoint();
            fields.push_back(counters[thread]);
            for (const Id slot : program.threads[thread].locals) {
                fields.push_back(slots[slot]);
            }
        }
    }
}

Value Machine::evaluate(Id id) {
    const Node& node = program_.nodes[id];
    if (node.op == Op::variable) {
        return layout_.slots[node.value].get(words_.data());
    }
    return node.op == Op::constant ? node.value : compute(node);
}

Value Machine::compute(const Node& node) {
    if (node.op >= Op::equal) {
        const Value left = evaluate(node.first);
        const Value right = node.count == 1 ? left : evaluate(node.first + 1);
        const std::optional<Value> result = apply(node.op, left, right);
        if (!result) {
            fail(node, left, right);
        }
        return *result;
    }
    Value value = nil;
    if (node.op == Op::assign) {
        value = evaluate(node.first + 1);
        store(program_.nodes[node.first].value, value);
    } else if (node.op == Op::if_) {
        value = evaluate(node.first + (holds(node.first) ? 1 : 2));
    } else if (node.op == Op::sequence) {
        for (Id i = 0; i < node.count; ++i) {
            value = evaluate(node.first + i);
        }
    } else {
        while (holds(node.first)) {
            checkpoint();
            if (++turns_ > max_turns) {
                throw InputError(node.source->location,
                                 fmt::format("this loop has not ended after {}", counted(max_turns, "turn")),
                                 "an expression is one step; a 'while' statement may run for ever");
            }
            evaluate(node.first + 1);
        }
    }
    return value;
}

bool Machine::holds(Id id) {
    const Value value = evaluate(id);
    if (sort_of(value) != Sort::boolean) [[unlikely]] {
        throw InputError(program_.nodes[id].source->location,
                         "this condition can be " + spell(value, program_.syntax->strings),
                         value == nil ? nil_hint : "a condition must be true or false");
    }
    return value == boolean(true);
}

void Machine::fail(const Node& node, Value left, Value right) const {
    const std::vector<std::string>& strings = program_.syntax->strings;
    const std::string operands = spell(left, strings) + (node.count == 1 ? "" : " and " + spell(right, strings));
    const Location& location = node.source->location;
    const bool logical = node.op >= Op::and_ && node.op <= Op::not_;
    if (sort_of(left) != Sort::integer || sort_of(right) != Sort::integer) {
        throw InputError(location, "this operation is applied to " + operands,
                         left == nil || right == nil ? nil_hint
                         : logical ? "it needs Booleans; '&' and '|' bind more tightly than '=', so write (a = b) & c"
                                   : "it needs Integers");
    }
    if (logical) {
        throw InputError(location, "a bitwise operation on " + operands + " is outside the supported subset of POOSL",
                         "'&' and '|' bind more tightly than '=', so write (a = b) & (c = d)");
    }
    if (node.op == Op::divide || node.op == Op::modulo) {
        throw InputError(location, "this divides " + spell(left, strings) + " by zero", "test the divisor first");
    }
    throw InputError(location, "this operation overflows on " + operands, "an Integer lies between -10^18 and 10^18");
}

bool Machine::run(const Code& code) {
    using Do = Instruction::Kind;
    lts::Word* const words = words_.data();
    for (const auto& [kind, id, node] : code) {
        switch (kind) {
            case Do::require:
            case Do::refute:
                if (holds(id) != (kind == Do::require)) {
                    return false;
                }
                break;
            case Do::joined:
            case Do::unjoined:
                if (std::ranges::all_of(program_.points[id].threads, [&](Id thread) {
                        return layout_.counters[thread].get(words) == 0;
                    }) != (kind == Do::joined)) {
                    return false;
                }
                break;
            case Do::evaluate:
                evaluate(id);
                break;
            case Do::store:
            case Do::clear:
                store(id, kind == Do::store ? evaluate(node) : nil);
                break;
            case Do::go:
                layout_.counters[program_.points[id].thread].set(words, program_.points[id].number);
                break;
            case Do::end:
                layout_.counters[id].set(words, 0);
                break;
            case Do::kill:
                for (const Field& field : layout_.killed[id]) {
                    field.set(words, 0);
                }
                break;
        }
    }
    return true;
}

}  // namespace lockstep::poosl
