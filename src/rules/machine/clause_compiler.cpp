#include "rules/machine/clause_compiler.hpp"

#include <algorithm>

namespace lockstep::rules::machine {
namespace {

bool is_builtin(const Expr& expr, std::initializer_list<Builtin> any) {
    return expr.kind == Expr::Kind::builtin && std::ranges::count(any, expr.builtin) > 0;
}

bool is_comparison(const Expr& expr) { return is_builtin(expr, {Builtin::equal, Builtin::less, Builtin::less_equal}); }

}  // namespace

std::optional<Term> constant_of(const Pattern& pattern, Terms& terms) {
    switch (pattern.kind) {
        case Pattern::Kind::number:
            return terms.number(pattern.number);
        case Pattern::Kind::text:
            return terms.text(pattern.text);
        case Pattern::Kind::construct:
            return pattern.operands.empty() ? std::optional(terms.make(pattern.symbol, {})) : std::nullopt;
        default:
            return std::nullopt;
    }
}

ClauseCompiler::ClauseCompiler(Assembler& out, Terms& terms, Term model, const Definition& definition,
                               const Clause& clause)
    : out_(out),
      terms_(terms),
      model_(model),
      definition_(definition),
      clause_(clause),
      slots_(clause.slots.size()),
      used_(static_cast<Register>(definition.inputs)) {}

Register ClauseCompiler::compile(Label next, std::optional<std::size_t> indexed) {
    out_.origin = {&clause_, &clause_.location};
    for (Register input = 0; input < clause_.inputs.size(); ++input) {
        match(clause_.inputs[input], input, next, indexed == input);
    }
    const Label again = solve(clause_.premises, definition_.is_function ? Use::in_order : Use::rule, next);
    std::vector<Register> outputs = values(clause_.outputs);
    out_.origin.location = &clause_.location;
    if (definition_.is_function) {
        out_.emit({.op = Op::give, .a = outputs.front()});
        return used_;
    }
    if (outputs.empty()) {
        outputs.push_back(constant(Terms::yes));
    }
    out_.emit(Op::answer, 0, 0, outputs, again);
    return used_;
}

Register ClauseCompiler::fresh(std::size_t count) {
    used_ += count;
    return static_cast<Register>(used_ - count);
}

void ClauseCompiler::match(const Pattern& pattern, Register term, Label fail, bool top_is_known) {
    if (pattern.kind == Pattern::Kind::bind) {
        slots_[pattern.slot] = term;
        for (const Pattern& also : pattern.operands) {
            match(also, term, fail, top_is_known);
        }
    } else if (pattern.kind == Pattern::Kind::same) {
        out_.emit({.op = Op::same, .a = term, .b = slots_[pattern.slot], .otherwise = fail});
    } else if (const std::optional<Term> constant = constant_of(pattern, terms_)) {
        if (!top_is_known) {
            out_.emit({.op = Op::is, .a = term, .b = *constant, .otherwise = fail});
        }
    } else if (pattern.kind == Pattern::Kind::construct) {
        if (!top_is_known && pattern.symbol != symbol::tuple) {
            out_.emit({.op = Op::has_symbol, .a = term, .b = pattern.symbol, .otherwise = fail});
        }
        auto needed = static_cast<std::uint32_t>(pattern.operands.size());
        while (needed > 0 && pattern.operands[needed - 1].kind == Pattern::Kind::any) {
            --needed;
        }
        const Register first = fresh(needed);
        if (needed > 0) {
            out_.emit({.op = Op::unpack, .a = term, .c = first, .count = needed});
        }
        for (Register i = 0; i < needed; ++i) {
            match(pattern.operands[i], first + i, fail);
        }
    }
}

Label ClauseCompiler::solve(std::span<const Premise> premises, Use use, Label fail) {
    for (const Premise& premise : premises) {
        switch (premise.kind) {
            case Premise::Kind::test:
                require(premise.values.front(), true, fail);
                break;
            case Premise::Kind::match:
                match(premise.patterns.front(), value(premise.values.front()), fail);
                break;
            case Premise::Kind::member: {
                const Register element = fresh(2);
                out_.emit({.op = Op::move, .a = element + 1, .b = value(premise.values.front())});
                out_.origin.location = &premise.location;
                const Label loop = out_.here();
                out_.emit({.op = Op::next_element, .a = element, .b = element + 1, .otherwise = fail});
                fail = loop;
                match(premise.patterns.front(), element, fail);
                break;
            }
            case Premise::Kind::derive:
                fail = derive(premise, use, fail);
        }
    }
    return fail;
}

Label ClauseCompiler::derive(const Premise& premise, Use use, Label fail) {
    const std::vector<Register> inputs = values(premise.values);
    const Register answers = fresh(2);
    const auto width = static_cast<std::uint32_t>(std::max<std::size_t>(1, premise.patterns.size()));
    out_.origin.location = &premise.location;
    out_.emit(Op::derive, answers, premise.definition, inputs);
    if (use != Use::rule) {
        out_.emit({.op = Op::settle, .a = answers, .b = premise.definition});
    }
    if (use == Use::in_order) {
        out_.emit({.op = Op::order, .a = answers, .count = width});
    }
    const Register row = fresh(width);
    const Label loop = out_.here();
    out_.emit({.op = Op::next_answer, .a = row, .b = answers, .count = width, .otherwise = fail});
    for (Register i = 0; i < premise.patterns.size(); ++i) {
        match(premise.patterns[i], row + i, loop);
    }
    return loop;
}

void ClauseCompiler::require(const Expr& condition, bool wanted, Label fail) {
    if (const std::optional<Term> known = fold(condition)) {
        if (*known != Terms::truth(wanted)) {
            out_.jump(fail);
        }
    } else if (is_builtin(condition, {Builtin::negation})) {
        require(condition.operands.front(), !wanted, fail);
    } else if (is_comparison(condition)) {
        compare(condition, wanted, fail);
    } else if (condition.kind == Expr::Kind::conditional) {
        require_either(condition, wanted, fail);
    } else if (condition.kind == Expr::Kind::exists && wanted) {
        solve(condition.premises, Use::any, fail);
    } else if (condition.kind == Expr::Kind::exists) {
        const Label none = out_.label();
        solve(condition.premises, Use::any, none);
        out_.jump(fail);
        out_.place(none);
    } else {
        out_.emit({.op = Op::is, .a = value(condition), .b = Terms::truth(wanted), .otherwise = fail});
    }
}

/// `and` and `or` are conditionals with a constant, and need no jump to it.
void ClauseCompiler::require_either(const Expr& conditional, bool wanted, Label fail) {
    const std::vector<Expr>& parts = conditional.operands;
    const Label end = out_.label();
    if (const std::optional<Term> no = fold(parts[2]), known = no ? no : fold(parts[1]); known) {
        require(parts[0], no.has_value(), *known == Terms::truth(wanted) ? end : fail);
        require(parts[no ? 1 : 2], wanted, fail);
    } else {
        const Label other = out_.label();
        require(parts[0], true, other);
        require(parts[1], wanted, fail);
        out_.jump(end);
        out_.place(other);
        require(parts[2], wanted, fail);
    }
    out_.place(end);
}

void ClauseCompiler::compare(const Expr& comparison, bool wanted, Label fail) {
    const Register left = value(comparison.operands[0]);
    const std::optional<Term> known = fold(comparison.operands[1]);
    if (comparison.builtin == Builtin::equal && known) {
        out_.emit({.op = wanted ? Op::is : Op::is_not, .a = left, .b = *known, .otherwise = fail});
        return;
    }
    const Register right = value(comparison.operands[1]);
    if (comparison.builtin == Builtin::equal) {
        out_.emit({.op = wanted ? Op::same : Op::different, .a = left, .b = right, .otherwise = fail});
    } else if (comparison.builtin == Builtin::less) {
        out_.emit({.op = wanted ? Op::less : Op::not_less, .a = left, .b = right, .otherwise = fail});
    } else {
        out_.emit({.op = wanted ? Op::not_less : Op::less, .a = right, .b = left, .otherwise = fail});
    }
}

std::optional<Term> ClauseCompiler::fold(const Expr& expr) {
    switch (expr.kind) {
        case Expr::Kind::number:
            return terms_.number(expr.number);
        case Expr::Kind::text:
            return terms_.text(expr.text);
        case Expr::Kind::model:
            return model_;
        case Expr::Kind::construct:
            break;
        default:
            return std::nullopt;
    }
    std::vector<Term> children;
    for (const Expr& operand : expr.operands) {
        const std::optional<Term> child = fold(operand);
        if (!child) {
            return std::nullopt;
        }
        children.push_back(*child);
    }
    return terms_.make(expr.symbol, children);
}

Register ClauseCompiler::value(const Expr& expr) {
    if (const std::optional<Term> known = fold(expr)) {
        return constant(*known);
    }
    switch (expr.kind) {
        case Expr::Kind::variable:
            return slots_[expr.slot];
        case Expr::Kind::conditional:
            return choose(expr.operands[0], &expr.operands[1], &expr.operands[2]);
        case Expr::Kind::comprehension:
            return collect(expr);
        case Expr::Kind::exists:
            return choose(expr, nullptr, nullptr);
        case Expr::Kind::builtin:
            return is_comparison(expr) || expr.builtin == Builtin::negation ? choose(expr, nullptr, nullptr)
                                                                            : builtin(expr);
        default:
            break;
    }
    const std::vector<Register> operands = values(expr.operands);
    const Register result = fresh();
    const bool is_call = expr.kind == Expr::Kind::call;
    out_.origin.location = &expr.location;
    out_.emit(is_call ? Op::call : Op::make, result, is_call ? expr.definition : expr.symbol, operands);
    return result;
}

std::vector<Register> ClauseCompiler::values(std::span<const Expr> exprs) {
    std::vector<Register> registers;
    registers.reserve(exprs.size());
    for (const Expr& expr : exprs) {
        registers.push_back(value(expr));
    }
    return registers;
}

Register ClauseCompiler::constant(Term term) {
    const Register result = fresh();
    out_.emit({.op = Op::constant, .a = result, .b = term});
    return result;
}

/// Without `yes` and `no`, the value is that of the condition.
Register ClauseCompiler::choose(const Expr& condition, const Expr* yes, const Expr* no) {
    const Register result = fresh();
    const auto give = [&](const Expr* expr, bool truth) {
        out_.emit(expr != nullptr ? Instruction{Op::move, result, value(*expr)}
                                  : Instruction{Op::constant, result, Terms::truth(truth)});
    };
    const Label other = out_.label();
    const Label end = out_.label();
    require(condition, true, other);
    give(yes, true);
    out_.jump(end);
    out_.place(other);
    give(no, false);
    out_.place(end);
    return result;
}

Register ClauseCompiler::builtin(const Expr& expr) {
    const std::vector<Register> operands = values(expr.operands);
    const Register result = fresh();
    out_.origin.location = &expr.location;
    if (expr.builtin == Builtin::add || expr.builtin == Builtin::lookup) {
        out_.emit({expr.builtin == Builtin::add ? Op::add : Op::lookup, result, operands[0], operands[1]});
    } else if (expr.builtin == Builtin::format) {
        out_.emit(Op::format, result, out_.code.formats.size(), operands);
        out_.code.formats.push_back(operands.size());
    } else {
        out_.emit(Op::builtin, result, static_cast<std::uint32_t>(expr.builtin), operands);
    }
    return result;
}

Register ClauseCompiler::collect(const Expr& comprehension) {
    const Register result = fresh();
    const Label end = out_.label();
    out_.emit({.op = Op::open_list, .a = result});
    const Label again = solve(comprehension.premises, Use::in_order, end);
    out_.emit({.op = Op::pile, .a = value(comprehension.operands.front()), .otherwise = again});
    out_.place(end);
    out_.emit({.op = Op::close_list, .a = result});
    return result;
}

}  // namespace lockstep::rules::machine
