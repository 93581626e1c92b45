#include "explore/symbolic_run.hpp"

#include <stdexcept>
#include <utility>

namespace lockstep::explore {

using data::Op;
using Node = Circuit::Node;

Node SymbolicRun::word(std::size_t index) {
    const auto written = words_.find(index);
    return written != words_.end() ? written->second : circuit_.input(index);
}

void SymbolicRun::write(const Field& field, Node value) {
    const Node changed = circuit_.write(word(field.word), field, value);
    words_[field.word] = changed;
}

/// As `term`, but a Boolean is 0 or 1.
Node SymbolicRun::number(const data::Expr& expr) {
    if (expr.op == Op::variable) {
        return circuit_.add(read(layout_.variables[expr.value]), circuit_.constant(layout_.bases[expr.value]));
    }
    return expr.type == data::boolean_type() ? circuit_.mask(term(expr), 1, 0) : term(expr);
}

Node SymbolicRun::term(const data::Expr& expr) {
    const bool is_boolean = expr.type == data::boolean_type();
    switch (expr.op) {
        case Op::constant:
            return is_boolean ? circuit_.truth(expr.value != 0) : circuit_.constant(expr.value);
        case Op::variable:
            return is_boolean ? circuit_.equal(number(expr), circuit_.constant(1)) : number(expr);
        case Op::local:
            return locals_[expr.value];
        case Op::negation:
            return circuit_.negate(term(expr.operands[0]));
        case Op::conjunction:
        case Op::disjunction:
        case Op::implication:
        case Op::conditional: {
            std::vector<Node> parts(expr.operands.size());
            std::ranges::transform(expr.operands, parts.begin(), [&](const data::Expr& part) { return term(part); });
            if (expr.op == Op::conditional) {
                return circuit_.select(parts[0], parts[1], parts[2]);
            }
            parts[0] = expr.op == Op::implication ? circuit_.negate(parts[0]) : parts[0];
            return expr.op == Op::conjunction ? circuit_.all(parts) : circuit_.any(parts);
        }
        default:
            return binary(expr);
    }
}

Node SymbolicRun::binary(const data::Expr& expr) {
    const Node a = number(expr.operands.at(0));
    const Node b = number(expr.operands.at(1));
    switch (expr.op) {
        case Op::equal:
            return circuit_.equal(a, b);
        case Op::not_equal:
            return circuit_.negate(circuit_.equal(a, b));
        case Op::less:
            return circuit_.less(a, b);
        case Op::less_equal:
            return circuit_.negate(circuit_.less(b, a));
        case Op::add:
            return circuit_.add(a, b);
        case Op::subtract:
            return circuit_.subtract(a, b);
        case Op::multiply:
            return circuit_.multiply(a, b);
        case Op::divide:
        case Op::modulo:
            return circuit_.divide(expr.op == Op::divide ? Opcode::divide : Opcode::modulo, a, b);
        default:
            throw std::logic_error("an expression that is not plain was compiled");
    }
}

Node SymbolicRun::label(std::size_t action, std::span<const data::Expr> arguments, const kernel::Model& model,
                        const kernel::LabelNumbers& labels) {
    Node label = circuit_.constant(0);
    for (std::size_t i = 0; const data::TypePtr& type : model.actions[action].parameters) {
        const Node earlier = circuit_.multiply(label, circuit_.constant(type->size()));
        label = circuit_.add(earlier, circuit_.add(number(arguments[i++]), circuit_.constant(-type->low)));
    }
    return circuit_.add(label, circuit_.constant(labels.first_of(action)));
}

void SymbolicRun::run_prelude(const kernel::Command& command) {
    locals_.resize(command.locals.size());
    for (const data::Expr& argument : command.arguments) {
        if (argument.op == Op::local) {
            const Node given = circuit_.input(layout_.width() + parameters_.size());
            locals_[argument.value] =
                argument.type == data::boolean_type() ? circuit_.equal(given, circuit_.constant(1)) : given;
            parameters_.push_back(argument.type);
        }
    }
    for (const kernel::Let& let : command.prelude) {
        locals_[let.local] = term(let.value);
    }
}

void SymbolicRun::run_body(const kernel::Block& body, const kernel::Model& model, const kernel::LabelNumbers& labels) {
    model_ = &model;
    labels_ = &labels;
    const Node zero = circuit_.constant(0);
    pending_.assign(layout_.pending.size(), zero);
    run(body);
    for (std::size_t i = 0; i < pending_.size() && pending_[i] != zero; ++i) {
        write(layout_.pending[i], pending_[i]);
    }
    if (circuit_.known(failed_) != 0) {
        std::vector<data::Value> values = model.initial;
        values[model.traits.error.value()] = 1;
        const lts::State error = layout_.pack(values, std::array{labels.first_of(kernel::error_action(model))});
        for (std::size_t index = 0; index < error.size(); ++index) {
            const Node sound = word(index);
            words_[index] = circuit_.select(failed_, circuit_.constant(error[index]), sound);
        }
    }
}

void SymbolicRun::run(const kernel::Block& block) {
    for (const kernel::Statement& statement : block) {
        if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
            write(layout_.variables[assign->variable],
                  circuit_.add(number(assign->value), circuit_.constant(-layout_.bases[assign->variable])));
        } else if (const auto* let = std::get_if<kernel::Let>(&statement)) {
            locals_[let->local] = term(let->value);
        } else if (const auto* branch = std::get_if<kernel::If>(&statement)) {
            run(*branch);
        } else if (const auto* choose = std::get_if<kernel::Choose>(&statement)) {
            run(*choose);
        } else if (const auto* emit = std::get_if<kernel::Emit>(&statement)) {
            run(*emit);
        } else if (const auto* meet = std::get_if<kernel::Meet>(&statement)) {
            const Word bit = Word{1} << meet->mark % 64;
            const Node is_met = circuit_.both(path_, circuit_.negate(failed_));
            if (is_met == circuit_.truth(true)) {
                sure_marks_[meet->mark / 64] |= bit;
            } else {
                Node& met = marks_.try_emplace(meet->mark / 64, circuit_.constant(0)).first->second;
                met = circuit_.bitwise(Opcode::bit_or, met, circuit_.mask(is_met, bit, 0));
            }
        } else {
            failed_ = circuit_.either(failed_, path_);
        }
    }
}

void SymbolicRun::run(const kernel::If& branch) {
    const Node condition = term(branch.condition);
    const Node outer = path_;
    auto then_words = words_;
    auto then_pending = pending_;
    path_ = circuit_.both(outer, condition);
    run(branch.then_block);
    then_words.swap(words_);
    then_pending.swap(pending_);
    path_ = circuit_.both(outer, circuit_.negate(condition));
    run(branch.else_block);
    path_ = outer;

    for (const auto& [index, term] : words_) {
        then_words.try_emplace(index, circuit_.input(index));
    }
    for (auto& [index, term] : then_words) {
        term = circuit_.select(condition, term, word(index));
    }
    words_ = std::move(then_words);
    for (std::size_t i = 0; i < pending_.size(); ++i) {
        pending_[i] = circuit_.select(condition, then_pending[i], pending_[i]);
    }
}

/// The first option that holds is taken. If a later one holds too, a fork passes over it.
void SymbolicRun::run(const kernel::Choose& choose) {
    std::vector<Node> options(choose.options.size());
    std::ranges::transform(choose.options, options.begin(), [&](const data::Expr& option) { return term(option); });
    std::vector<Node> any_later(options.size(), circuit_.truth(false));
    for (std::size_t i = options.size(); i-- > 1;) {
        any_later[i - 1] = circuit_.either(any_later[i], options[i]);
    }
    Node chosen = circuit_.constant(options.size());
    Node is_open = circuit_.both(path_, circuit_.negate(failed_));
    for (std::size_t i = 0; i < options.size(); ++i) {
        const Node may_take = circuit_.both(is_open, options[i]);
        const Node takes =
            circuit_.both(may_take, circuit_.negate(circuit_.fork(circuit_.both(may_take, any_later[i]))));
        chosen = circuit_.select(takes, circuit_.constant(i), chosen);
        is_open = circuit_.both(is_open, circuit_.negate(takes));
    }
    locals_[choose.local] = chosen;
}

void SymbolicRun::run(const kernel::Emit& emit) {
    const Node zero = circuit_.constant(0);
    Node unplaced = circuit_.add(label(emit.action, emit.arguments, *model_, *labels_), circuit_.constant(1));
    for (Node& place : pending_) {
        const Node vacant = circuit_.equal(place, zero);
        place = circuit_.select(vacant, unplaced, place);
        unplaced = circuit_.select(vacant, zero, unplaced);
    }
}

Stage SymbolicRun::stage(Node guard, Node label, lts::RuleId rule) {
    Stage stage{.guard = circuit_.schedule({&guard, 1}),
                .can_fail = circuit_.known(failed_) != 0,
                .label = circuit_.known(label),
                .sure_marks = {sure_marks_.begin(), sure_marks_.end()},
                .rule = rule,
                .arguments = data::all_tuples(parameters_)};
    stage.matches = parameters_.empty() ? as_matches(stage.guard) : std::vector<Match>();
    std::vector<Node> outputs;
    for (const auto& [terms, indices] : {std::pair{&words_, &stage.written}, std::pair{&marks_, &stage.marked}}) {
        for (const auto& [index, term] : *terms) {
            indices->push_back(index);
            outputs.push_back(term);
        }
    }
    if (stage.can_fail) {
        outputs.push_back(failed_);
    }
    if (!stage.label) {
        outputs.push_back(label);
    }
    stage.body = circuit_.schedule(outputs);
    return stage;
}

}  // namespace lockstep::explore
