#include "notations/poosl/value_sets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <utility>

#include "base/budget.hpp"
#include "base/text.hpp"
#include "notations/poosl/offers.hpp"

namespace lockstep::poosl {
namespace {

// Past these a set has any Integer, which ends the growth of a counter.
constexpr std::size_t max_pairs = 4096;
constexpr std::size_t max_rounds = 40;

void widen(ValueSet& set) {
    set.any_integer = true;
    std::erase_if(set.listed, [](Value value) { return sort_of(value) == Sort::integer; });
}

ValueSet united(const ValueSet& left, const ValueSet& right) {
    ValueSet both;
    std::ranges::set_union(left.listed, right.listed, std::back_inserter(both.listed));
    if (left.any_integer || right.any_integer) {
        widen(both);
    }
    return both;
}

ValueSet applied(const Node& node, const ValueSet& left, const ValueSet& right) {
    const bool identity = node.op == Op::identical || node.op == Op::not_identical;
    if ((identity || node.op == Op::add) && left.has(Sort::string) && right.has(Sort::string)) {
        throw InputError(node.source->location,
                         fmt::format("{} is outside the supported subset of POOSL",
                                     identity ? "the identity of Strings" : "joining Strings with '+'"),
                         identity ? "'==' asks whether two Strings are one object; compare their text with '=' or '!='"
                                  : "every String must be written out in the model");
    }
    if (node.op <= Op::not_) {
        return {{boolean(false), boolean(true)}};
    }
    if (left.any_integer || right.any_integer ||
        left.listed.size() * (node.count == 1 ? 1 : right.listed.size()) > max_pairs) {
        return {.any_integer = true};
    }
    ValueSet results;
    for (const Value& a : left.listed) {
        for (const Value b : node.count == 1 ? std::span(&a, 1) : std::span(right.listed)) {
            if (const auto result = apply(node.op, a, b)) {
                results.listed.push_back(*result);
            }
        }
    }
    std::ranges::sort(results.listed);
    results.listed.erase(std::unique(results.listed.begin(), results.listed.end()), results.listed.end());
    return results;
}

using Store = std::function<void(Id slot, const ValueSet&)>;

ValueSet evaluate(const Program& program, Id id, const Store& store) {
    checkpoint();
    const Node& node = program.nodes[id];
    if (node.op == Op::constant) {
        return {{node.value}};
    }
    if (node.op == Op::variable) {
        const ValueSet& stored = program.slots[node.value].values;
        return node.may_be_unset ? united(stored, {{nil}}) : stored;
    }
    std::vector<ValueSet> operands;
    operands.reserve(node.count);
    for (Id i = 0; i < node.count; ++i) {
        operands.push_back(evaluate(program, node.first + i, store));
    }
    switch (node.op) {
        case Op::assign:
            store(program.nodes[node.first].value, operands.back());
            return operands.back();
        case Op::sequence:
            return operands.back();
        case Op::if_:
            return united(operands[1], operands[2]);
        case Op::while_:
            return {{nil}};
        default:
            return applied(node, operands.front(), operands.back());
    }
}

class Solver {
  public:
    explicit Solver(Program& program) : program_(program), sent_(program.gates.size()) {}

    void solve() {
        do {
            ++round_;
            run(program_.start);
            for (Point& point : program_.points) {
                for (Edge& edge : point.edges) {
                    run(edge.before);
                    if (edge.message != nullptr) {
                        pass_values(edge, *program_.processes[program_.threads[point.thread].process].type);
                    }
                    run(edge.after);
                }
            }
        } while (std::exchange(changed_, false));
    }

  private:
    void grow(ValueSet& set, const ValueSet& more) {
        ValueSet both = united(set, more);
        if (both != set) {
            if (round_ > max_rounds && set.has(Sort::integer)) {
                widen(both);
            }
            set = std::move(both);
            changed_ = true;
        }
    }

    void run(const Code& code) {
        using Do = Instruction::Kind;
        for (const auto& [kind, id, node] : code) {
            if (kind == Do::store) {
                store_(id, evaluate(program_, node, store_));
            } else if (kind == Do::require || kind == Do::refute || kind == Do::evaluate) {
                evaluate(program_, id, store_);
            }
        }
    }

    void pass_values(Edge& edge, const Class& type) {
        const Gate& gate = program_.gates[edge.gate];
        std::vector<ValueSet>& sent = sent_[edge.gate];
        sent.resize(edge.values.size());
        if (edge.receives() && gate.open) {
            edge.offers = offers_for(program_, edge, type.messages[edge.message->target]);
        }
        for (std::size_t i = 0; i < edge.values.size(); ++i) {
            if (edge.sends()) {
                grow(sent[i], evaluate(program_, edge.values[i], store_));
            } else {
                store_(edge.values[i], gate.shared ? sent[i] : ValueSet());
                store_(edge.values[i], gate.open ? ValueSet{edge.offers[i]} : ValueSet());
            }
        }
    }

    Program& program_;
    std::vector<std::vector<ValueSet>> sent_;  // for each gate and each of its values
    Store store_ = [this](Id slot, const ValueSet& values) { grow(program_.slots[slot].values, values); };
    std::size_t round_ = 0;
    bool changed_ = false;
};

}  // namespace

void find_value_sets(Program& program) { Solver(program).solve(); }

ValueSet values_of(const Program& program, Id node) {
    return evaluate(program, node, [](Id, const ValueSet&) {});
}

}  // namespace lockstep::poosl
