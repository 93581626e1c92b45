#include "symbolic/evaluation.hpp"

#include <stdexcept>

namespace lockstep::symbolic {

Term evaluate(Terms& terms, const data::Expr& expr, std::span<const Term> values, std::span<const Term> locals) {
    std::vector<Term> parts;
    parts.reserve(expr.operands.size());
    for (const data::Expr& operand : expr.operands) {
        parts.push_back(evaluate(terms, operand, values, locals));
    }
    switch (expr.op) {
        case data::Op::constant:
            return expr.type == data::boolean_type() ? Terms::boolean(expr.value != 0) : terms.number(expr.value);
        case data::Op::variable:
            return values[expr.value];
        case data::Op::local:
            return locals[expr.value];
        case data::Op::negation:
            return terms.negated(parts[0]);
        case data::Op::conjunction:
            return terms.all_of(parts);
        case data::Op::disjunction:
            return terms.any_of(parts);
        case data::Op::implication:
            return terms.either(terms.negated(parts[0]), parts[1]);
        case data::Op::equal:
            return terms.equal(parts[0], parts[1]);
        case data::Op::not_equal:
            return terms.differ(parts[0], parts[1]);
        case data::Op::less:
            return terms.less(parts[0], parts[1]);
        case data::Op::less_equal:
            return terms.negated(terms.less(parts[1], parts[0]));
        case data::Op::add:
            return terms.calculated(Op::add, parts[0], parts[1]);
        case data::Op::subtract:
            return terms.calculated(Op::subtract, parts[0], parts[1]);
        case data::Op::multiply:
            return terms.calculated(Op::multiply, parts[0], parts[1]);
        case data::Op::divide:
            return terms.calculated(Op::divide, parts[0], parts[1]);
        case data::Op::modulo:
            return terms.calculated(Op::modulo, parts[0], parts[1]);
        case data::Op::conditional:
            return terms.choice(parts[0], parts[1], parts[2]);
        default:
            throw std::logic_error("an expression that is not plain was evaluated");
    }
}

Evaluation::Evaluation(const kernel::Model& model, std::size_t places, Terms& terms)
    : model_(model), labels_(model), places_(places), terms_(terms) {
    for (std::size_t i = 0; i < model.variables.size(); ++i) {
        values_.push_back(terms.variable(i));
    }
    values_.insert(values_.end(), places, terms.number(0));
    values_.insert(values_.end(), places + 1, Terms::falsity);
}

Effect Evaluation::run(const kernel::Command& command) {
    effect_ = {};
    locals_.assign(command.locals.size(), Terms::falsity);
    for (const data::Expr& argument : command.arguments) {
        if (argument.op == data::Op::local) {
            locals_[argument.value] = new_input(argument.type);
        }
    }
    for (const kernel::Let& let : command.prelude) {
        locals_[let.local] = value(let.value);
    }
    effect_.label = label_of(command.action, command.arguments);
    effect_.guard = value(command.guard);
    for (const auto& [place, term] : run_and_undo(command.body, effect_.guard)) {
        if (place < model_.variables.size() + places_) {
            effect_.written[place] = term;
        } else if (place == values_.size() - 1) {
            effect_.fails = term;
        }
    }
    return std::move(effect_);
}

Term Evaluation::new_input(const data::TypePtr& type) {
    const std::size_t input =
        type == data::boolean_type() ? terms_.add_boolean() : terms_.add_integer(type->low, type->high);
    effect_.inputs.push_back(input);
    return terms_.variable(input);
}

Term Evaluation::label_of(std::size_t action, std::span<const data::Expr> arguments) {
    Term label = terms_.number(0);
    for (std::size_t i = 0; const data::TypePtr& type : model_.actions[action].parameters) {
        const Term argument = terms_.within(value(arguments[i++]), type->low, type->high);
        const Term offset = terms_.calculated(Op::subtract, argument, terms_.number(type->low));
        label = terms_.calculated(Op::multiply, label, terms_.number(type->size()));
        label = terms_.calculated(Op::add, label, offset);
    }
    return terms_.calculated(Op::add, label, terms_.number(labels_.first_of(action)));
}

void Evaluation::set(std::size_t place, Term term) {
    if (values_[place] != term) {
        undo_.emplace_back(place, std::exchange(values_[place], term));
    }
}

Evaluation::Changes Evaluation::run_and_undo(const kernel::Block& block, Term path) {
    const std::size_t mark = undo_.size();
    for (const kernel::Statement& statement : block) {
        perform(statement, path);
    }
    Changes changes;
    for (; undo_.size() > mark; undo_.pop_back()) {
        const auto [place, before] = undo_.back();
        changes.try_emplace(place, std::exchange(values_[place], before));
    }
    return changes;
}

void Evaluation::perform(const kernel::Statement& statement, Term path) {
    if (const auto* assign = std::get_if<kernel::Assign>(&statement)) {
        const data::TypePtr& type = model_.variables[assign->variable].type;
        const Term term = value(assign->value);
        set(assign->variable,
            type == data::boolean_type() ? terms_.as_boolean(term) : terms_.within(term, type->low, type->high));
    } else if (const auto* let = std::get_if<kernel::Let>(&statement)) {
        locals_[let->local] = value(let->value);
    } else if (const auto* conditional = std::get_if<kernel::If>(&statement)) {
        branch(*conditional, path);
    } else if (const auto* options = std::get_if<kernel::Choose>(&statement)) {
        choose(*options);
    } else if (const auto* output = std::get_if<kernel::Emit>(&statement)) {
        emit(*output);
    } else if (const auto* meet = std::get_if<kernel::Meet>(&statement)) {
        effect_.marks.emplace_back(meet->mark, terms_.both(path, terms_.negated(values_.back())));
    } else {
        set(values_.size() - 1, Terms::truth);
    }
}

void Evaluation::branch(const kernel::If& statement, Term path) {
    const Term condition = value(statement.condition);
    const auto side = [&](const kernel::Block& block, Term taken) {
        return taken == Terms::falsity ? Changes() : run_and_undo(block, terms_.both(path, taken));
    };
    std::array sides{side(statement.then_block, condition), side(statement.else_block, terms_.negated(condition))};
    for (const std::size_t i : {0, 1}) {
        for (const auto& [place, term] : sides[i]) {
            sides[1 - i].try_emplace(place, values_[place]);
        }
    }
    // What a side that surely fails has written does not matter.
    const std::size_t failed = values_.size() - 1;
    const auto surely_fails = [&](Changes& changes) {
        return changes.contains(failed) && changes[failed] == Terms::truth;
    };
    const Term selector = surely_fails(sides[0]) ? Terms::falsity : surely_fails(sides[1]) ? Terms::truth : condition;
    for (const auto& [place, term] : sides[0]) {
        set(place, terms_.choice(place == failed ? condition : selector, term, sides[1][place]));
    }
}

/// An input that names no open option stands for the first open one, so that every input gives a step.
void Evaluation::choose(const kernel::Choose& statement) {
    std::vector<std::pair<Term, Term>> options;  // a number, and whether it is open
    for (Value number = 0; const data::Expr& option : statement.options) {
        if (const Term is_open = value(option); is_open != Terms::falsity) {
            options.emplace_back(terms_.number(number), is_open);
        }
        ++number;
    }
    Term chosen = terms_.number(statement.options.size());
    for (std::size_t i = options.size(); i > 0; --i) {
        chosen = terms_.choice(options[i - 1].second, options[i - 1].first, chosen);
    }
    if (options.size() > 1) {
        const Term input = new_input(data::integer_type(0, options.size() - 1));
        for (std::size_t i = 1; i < options.size(); ++i) {
            const Term is_taken = terms_.both(terms_.equal(input, terms_.number(i)), options[i].second);
            chosen = terms_.choice(is_taken, options[i].first, chosen);
        }
    }
    locals_[statement.local] = chosen;
}

void Evaluation::emit(const kernel::Emit& statement) {
    const Term code = terms_.calculated(Op::add, label_of(statement.action, statement.arguments), terms_.number(1));
    const std::size_t first = model_.variables.size();
    Term is_reached = Terms::truth;  // all earlier places are filled
    for (std::size_t place = first; place < first + places_ && is_reached != Terms::falsity; ++place) {
        const Term is_filled = values_[place + places_];
        set(place, terms_.choice(terms_.both(is_reached, terms_.negated(is_filled)), code, values_[place]));
        set(place + places_, std::exchange(is_reached, is_filled));
    }
}

}  // namespace lockstep::symbolic
