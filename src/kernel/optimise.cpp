#include "kernel/optimise.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/budget.hpp"
#include "kernel/propagation.hpp"

namespace lockstep::kernel {
namespace {

using data::Expr;
using data::Op;

std::size_t* local_set_by(Statement& statement) {
    auto* let = std::get_if<Let>(&statement);
    auto* choose = std::get_if<Choose>(&statement);
    return let != nullptr ? &let->local : choose != nullptr ? &choose->local : nullptr;
}

/// Goes backwards, and counts the uses of each local in what it keeps.
class Sweep {
  public:
    explicit Sweep(Command& command) : uses(command.locals.size()) {
        sweep(command.body);
        count(command.guard);
        std::vector<Let> kept;
        for (Let& let : command.prelude | std::views::reverse) {
            if (uses[let.local] > 0) {
                count(kept.emplace_back(std::move(let)).value);
            }
        }
        command.prelude.assign(std::move_iterator(kept.rbegin()), std::move_iterator(kept.rend()));
    }

    std::vector<std::size_t> uses;

  private:
    void count(const Expr& expr) {
        data::for_each_use(expr, Op::local, [&](const Expr& local) { ++uses[local.value]; });
    }

    void sweep(Block& block) {
        Block kept;
        for (Statement& statement : block | std::views::reverse) {
            checkpoint();
            auto* branch = std::get_if<If>(&statement);
            if (branch != nullptr) {
                sweep(branch->else_block);
                sweep(branch->then_block);
            }
            const std::size_t* local = local_set_by(statement);
            if (branch != nullptr ? !branch->then_block.empty() || !branch->else_block.empty()
                                  : local == nullptr || uses[*local] > 0) {
                std::ranges::for_each(expressions_of(kept.emplace_back(std::move(statement))),
                                      [&](const Expr& expr) { count(expr); });
            }
        }
        block.assign(std::move_iterator(kept.rbegin()), std::move_iterator(kept.rend()));
    }
};

/// Drops what has no effect, and returns how often each local is read.
std::vector<std::size_t> sweep(Command& command) { return Sweep(command).uses; }

bool changes_what_it_tests(const If& branch) {
    bool changes = false;
    for (const Block* block : {&branch.then_block, &branch.else_block}) {
        for_each_statement(*block, [&](const Statement& statement) {
            if (const auto* assign = std::get_if<Assign>(&statement)) {
                data::for_each_variable(branch.condition, [&](const Expr& read) {
                    changes = changes || static_cast<std::size_t>(read.value) == assign->variable;
                });
            }
        });
    }
    return changes;
}

void join_conditionals(Block& block) {
    Block joined;
    for (Statement& statement : block) {
        auto* branch = std::get_if<If>(&statement);
        auto* last = joined.empty() ? nullptr : std::get_if<If>(&joined.back());
        if (branch != nullptr && last != nullptr && data::key_of(branch->condition) == data::key_of(last->condition) &&
            (last->condition.op == Op::local || !changes_what_it_tests(*last))) {
            std::ranges::move(branch->then_block, std::back_inserter(last->then_block));
            std::ranges::move(branch->else_block, std::back_inserter(last->else_block));
        } else {
            joined.push_back(std::move(statement));
        }
    }
    block = std::move(joined);
    for (Statement& statement : block) {
        if (auto* branch = std::get_if<If>(&statement)) {
            join_conditionals(branch->then_block);
            join_conditionals(branch->else_block);
        }
    }
}

}  // namespace

void renumber_locals(Command& command, std::span<const data::TypePtr> types) {
    absl::flat_hash_map<std::size_t, std::size_t> numbers;
    std::vector<data::TypePtr> kept;
    const auto number = [&](std::size_t old) {
        const auto [entry, is_new] = numbers.try_emplace(old, kept.size());
        if (is_new) {
            kept.push_back(types[old]);
        }
        return entry->second;
    };
    const auto renumber = [&](const auto& self, Expr& expr) -> void {
        expr.value = expr.op == Op::local ? static_cast<data::Value>(number(expr.value)) : expr.value;
        std::ranges::for_each(expr.operands, [&](Expr& operand) { self(self, operand); });
    };
    std::ranges::for_each(command.arguments, [&](Expr& argument) { renumber(renumber, argument); });
    for (Let& let : command.prelude) {
        renumber(renumber, let.value);
        let.local = number(let.local);
    }
    renumber(renumber, command.guard);
    for_each_statement(command.body, [&](Statement& statement) {
        std::ranges::for_each(expressions_of(statement), [&](Expr& expr) { renumber(renumber, expr); });
        if (std::size_t* local = local_set_by(statement)) {
            *local = number(*local);
        }
    });
    command.locals = std::move(kept);
}

void optimise(Command& command, const Constants& constants) {
    for (int round = 0; round < 2; ++round) {
        sweep(command);
        join_conditionals(command.body);
        propagate(command, sweep(command), constants);
    }
    sweep(command);
    join_conditionals(command.body);
    renumber_locals(command, command.locals);
}

}  // namespace lockstep::kernel
