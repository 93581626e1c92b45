#include "kernel/slice.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/budget.hpp"
#include "kernel/dependencies.hpp"
#include "kernel/optimise.hpp"

namespace lockstep::kernel {

void Interest::add(const Interest& other) {
    detail = std::max(detail, other.detail);
    variables.insert(variables.end(), other.variables.begin(), other.variables.end());
}

Slicer::Slicer(std::shared_ptr<const Model> model)
    : model_(std::move(model)),
      changes_(changeable_variables(*model_)),
      needs_(model_->variables.size()),
      all_steps_(add_nodes(1)),
      all_arguments_(add_nodes(1)),
      all_failures_(add_nodes(1)) {
    for (const Command& command : model_->commands) {
        const Scope scope = scopes_.emplace_back(Scope{add_nodes(1 + command.locals.size())});
        needs_[all_steps_].push_back(scope.command);
        for (const Let& let : command.prelude) {
            add_reads(scope.local(let.local), let.value, scope);
        }
        add_reads(scope.command, command.guard, scope);
        add_block(command.body, scope.command, scope);
    }
}

Slicer::Node Slicer::add_nodes(std::size_t count) {
    needs_.resize(needs_.size() + count);
    return needs_.size() - count;
}

void Slicer::add_reads(Node reader, const data::Expr& expr, Scope scope) {
    data::for_each_variable(expr, [&](const data::Expr& read) { needs_[reader].push_back(read.value); });
    data::for_each_use(expr, data::Op::local,
                       [&](const data::Expr& read) { needs_[reader].push_back(scope.local(read.value)); });
}

/// A command needs its failures, since they undo its assignments, and its outputs, since each takes a step.
void Slicer::add_block(const Block& block, Node parent, Scope scope) {
    for (const Statement& statement : block) {
        checkpoint();
        const Node node = statements_[&statement] = add_nodes(1);
        needs_[node].push_back(parent);
        const bool is_output = std::holds_alternative<Emit>(statement);
        for (const data::Expr& expr : expressions_of(statement)) {
            add_reads(is_output ? all_arguments_ : node, expr, scope);
        }
        if (const auto* assign = std::get_if<Assign>(&statement)) {
            needs_[assign->variable].push_back(node);
        } else if (const auto* let = std::get_if<Let>(&statement)) {
            needs_[scope.local(let->local)].push_back(node);
        } else if (const auto* choose = std::get_if<Choose>(&statement)) {
            needs_[scope.local(choose->local)].push_back(node);
        } else if (const auto* branch = std::get_if<If>(&statement)) {
            add_block(branch->then_block, node, scope);
            add_block(branch->else_block, node, scope);
        } else if (is_output) {
            needs_[scope.command].push_back(node);
        } else if (std::holds_alternative<Fail>(statement)) {
            needs_[scope.command].push_back(node);
            needs_[all_failures_].push_back(node);
        }
    }
}

std::vector<bool> Slicer::closure(const Interest& interest) const {
    std::vector<Node> open = interest.variables;
    if (const std::optional<std::size_t> error = model_->traits.error) {
        // In all other variables the error state is like the initial one, and no command leaves it.
        if (std::ranges::count(interest.variables, *error) > 0) {
            open.push_back(all_failures_);
        }
        open.push_back(*error);
    }
    if (interest.detail >= Detail::steps) {
        open.push_back(all_steps_);
    }
    if (interest.detail >= Detail::labels) {
        open.push_back(all_arguments_);
    }
    std::vector<bool> kept(needs_.size());
    while (!open.empty()) {
        checkpoint();
        const Node node = open.back();
        open.pop_back();
        if (!kept[node]) {
            kept[node] = true;
            open.insert(open.end(), needs_[node].begin(), needs_[node].end());
        }
    }
    return kept;
}

std::size_t Slicer::bits_in(const std::vector<bool>& kept) const {
    std::size_t bits = 0;
    for (std::size_t i = 0; i < changes_.size(); ++i) {
        bits += changes_[i] && kept[i] ? std::bit_width(model_->variables[i].type->size() - 1) : 0;
    }
    return bits;
}

Block Slicer::cut(const Block& block, const std::vector<bool>& kept) const {
    Block left;
    for (const Statement& statement : block) {
        checkpoint();
        if (!kept[statements_.at(&statement)]) {
            continue;
        }
        if (const auto* branch = std::get_if<If>(&statement)) {
            left.emplace_back(If{branch->condition, cut(branch->then_block, kept), cut(branch->else_block, kept)});
            continue;
        }
        auto* emit = std::get_if<Emit>(&left.emplace_back(statement));
        if (emit != nullptr && !kept[all_arguments_]) {
            std::ranges::transform(model_->actions[emit->action].parameters, emit->arguments.begin(),
                                   [](const data::TypePtr& type) { return data::constant(type, type->low); });
        }
    }
    return left;
}

Slice Slicer::slice(const Interest& interest) const {
    const std::vector<bool> kept = closure(interest);
    if (bits_in(kept) == bits()) {
        return unsliced(model_);
    }
    Model part = *model_;
    part.marks.clear();
    part.commands.clear();
    for (std::size_t i = 0; i < scopes_.size(); ++i) {
        if (kept[scopes_[i].command]) {
            Command& command = part.commands.emplace_back(model_->commands[i]);
            std::erase_if(command.prelude, [&](const Let& let) { return !kept[scopes_[i].local(let.local)]; });
            command.body = cut(model_->commands[i].body, kept);
            renumber_locals(command, command.locals);
        }
    }
    std::vector<bool> drops(changes_.size());
    for (std::size_t i = 0; i < drops.size(); ++i) {
        drops[i] = changes_[i] && !kept[i];
    }
    return {std::make_shared<const Model>(std::move(part)), interest.detail, std::move(drops)};
}

}  // namespace lockstep::kernel
