#include "notations/machine/lower/coder.hpp"

#include <utility>

#include "base/budget.hpp"
#include "kernel/optimise.hpp"

namespace lockstep::machine::lowering {

Expr Coder::local(const data::TypePtr& type) {
    checkpoint();
    locals_.push_back(type);
    return {.op = data::Op::local, .type = type, .value = static_cast<data::Value>(locals_.size() - 1)};
}

Expr Coder::define(Expr value) {
    if (value.op == data::Op::constant || value.op == data::Op::local) {
        return value;
    }
    Expr name = local(value.type);
    definitions_.emplace(name.value, kernel::Let{locals_.size() - 1, std::move(value)});
    return name;
}

Expr Coder::define_choice(std::vector<Expr> options) {
    Expr name = local(data::integer_type(0, static_cast<data::Value>(options.size())));
    definitions_.emplace(name.value, kernel::Choose{locals_.size() - 1, std::move(options)});
    return name;
}

Expr Coder::hold(Expr value) {
    if (value.op == data::Op::constant || value.op == data::Op::local) {
        return value;
    }
    Expr name = local(value.type);
    add(kernel::Let{locals_.size() - 1, std::move(value)});
    return name;
}

Expr Coder::choose(std::vector<Expr> options) {
    Expr name = local(data::integer_type(0, static_cast<data::Value>(options.size())));
    add(kernel::Choose{locals_.size() - 1, std::move(options)});
    return name;
}

void Coder::add_if(const Expr& condition, kernel::Statement statement) {
    branch(condition, [&] { add(std::move(statement)); }, [] {});
}

void Coder::branch(const Expr& condition, const std::function<void()>& then, const std::function<void()>& otherwise) {
    if (condition.op == data::Op::constant) {
        return condition.value != 0 ? then() : otherwise();
    }
    kernel::If statement{condition};
    kernel::Block* const outer = std::exchange(block_, &statement.then_block);
    then();
    block_ = &statement.else_block;
    otherwise();
    block_ = outer;
    add(std::move(statement));
}

void Coder::need(const Expr& expr, std::map<std::size_t, const kernel::Statement*>& needed) const {
    for (std::vector<const Expr*> open{&expr}; !open.empty();) {
        checkpoint();
        const Expr* const next = open.back();
        open.pop_back();
        data::for_each_use(*next, data::Op::local, [&](const Expr& name) {
            const auto definition = definitions_.find(name.value);
            if (definition != definitions_.end() && needed.emplace(name.value, &definition->second).second) {
                for (const Expr& part : kernel::expressions_of(definition->second)) {
                    open.push_back(&part);
                }
            }
        });
    }
}

std::size_t Coder::definitions_behind(const Expr& expr) const {
    std::map<std::size_t, const kernel::Statement*> needed;
    need(expr, needed);
    return needed.size();
}

kernel::Command Coder::command(kernel::Command heading, const std::function<void()>& write) {
    kernel::Block body;
    block_ = &body;
    write();
    block_ = nullptr;

    std::map<std::size_t, const kernel::Statement*> needed;
    need(heading.guard, needed);
    const auto for_guard = needed;
    kernel::for_each_statement(body, [&](const kernel::Statement& statement) {
        std::ranges::for_each(kernel::expressions_of(statement), [&](const Expr& expr) { need(expr, needed); });
    });
    for (const auto& [number, definition] : needed) {
        if (for_guard.contains(number)) {
            heading.prelude.push_back(std::get<kernel::Let>(*definition));
        } else {
            heading.body.push_back(*definition);
        }
    }
    std::ranges::move(body, std::back_inserter(heading.body));
    kernel::renumber_locals(heading, locals_);
    return heading;
}

}  // namespace lockstep::machine::lowering
