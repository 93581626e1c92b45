#include "notations/poosl/program.hpp"

#include <algorithm>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "notations/poosl/checker.hpp"
#include "notations/poosl/control.hpp"
#include "notations/poosl/network.hpp"
#include "notations/poosl/parser.hpp"
#include "notations/poosl/unset_reads.hpp"
#include "notations/poosl/value_sets.hpp"

namespace lockstep::poosl {
namespace {

constexpr std::size_t max_slots = 10'000;

void fill(std::vector<Node>& nodes, Id id, const Expr& expr, const Program::Scope& scope) {
    checkpoint();
    const auto first = static_cast<Id>(nodes.size());
    const auto count = static_cast<Id>(expr.operands.size());
    nodes[id] = {expr.op, false, first, count, expr.op == Op::variable ? scope.slot(expr) : expr.value, &expr};
    nodes.resize(first + count);
    for (Id i = 0; i < count; ++i) {
        fill(nodes, first + i, expr.operands[i], scope);
    }
}

}  // namespace

bool ValueSet::has(Sort sort) const {
    return (sort == Sort::integer && any_integer) || std::ranges::find(listed, sort, sort_of) != listed.end();
}

Id Program::add_slot(const Name& name, Slot::Role role, Id process) {
    if (slots.size() == max_slots) {
        throw InputError(name.location, "the model has more than " + counted(max_slots, "variable"),
                         "each instance counts, and so do the locals of a method for each place that calls it");
    }
    slots.push_back({name, role, process});
    return slots.size() - 1;
}

Id Program::add_node(const Expr& expr, const Scope& scope) {
    const auto id = static_cast<Id>(nodes.size());
    nodes.emplace_back();
    fill(nodes, id, expr, scope);
    return id;
}

std::vector<Id> Program::family(Id thread) const {
    std::vector<Id> all{thread};
    for (std::size_t i = 0; i < all.size(); ++i) {
        for (const Id point : threads[all[i]].points) {
            all.insert(all.end(), points[point].threads.begin(), points[point].threads.end());
        }
    }
    return all;
}

Program compile(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
    const auto syntax = std::make_shared<Syntax>(parse(source, diagnostics));
    diagnostics.throw_if_errors();
    check(*syntax, diagnostics);
    diagnostics.throw_if_errors();
    Program program{syntax};
    add_network(program);
    for (Id process = 0; process < program.processes.size(); ++process) {
        add_control(program, process);
    }
    mark_unset_reads(program);
    find_value_sets(program);
    return program;
}

}  // namespace lockstep::poosl
