#include "rules/machine/clause_compiler.hpp"

#include <algorithm>

namespace lockstep::rules::machine {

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

ClauseCompiler::ClauseCompiler(Workshop& shop, const Definition& definition, const Clause& clause)
    : shop_(shop),
      out_(shop.out),
      terms_(shop.terms),
      definition_(definition),
      scope_{&clause, std::vector<Operand>(clause.slots.size())},
      used_(static_cast<Register>(definition.inputs)) {}

Register ClauseCompiler::compile(std::span<const Operand> inputs, Label next, std::optional<std::size_t> indexed) {
    const Clause& clause = *scope_.clause;
    out_.origin = {&clause, &clause.location};
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        match(clause.inputs[input], inputs[input], next, indexed == input);
    }
    for_each(clause.premises, definition_.is_function ? Use::in_order : Use::rule, next, [&](Label again) {
        const std::vector<Register> outputs =
            in_registers(clause.outputs.empty() ? std::vector{Operand{Terms::yes}} : values(clause.outputs));
        out_.origin.location = &clause.location;
        if (definition_.is_function) {
            out_.emit({.op = Op::give, .a = outputs.front()});
        } else {
            out_.emit(Op::answer, 0, 0, outputs, again);
        }
    });
    return used_;
}

Register ClauseCompiler::fresh(std::size_t count) {
    used_ += count;
    return static_cast<Register>(used_ - count);
}

ClauseCompiler::Fit ClauseCompiler::fit(const Pattern& pattern, const Operand& term) const {
    if (pattern.kind == Pattern::Kind::any || pattern.kind == Pattern::Kind::bind) {
        return pattern.operands.empty() ? Fit::always : fit(pattern.operands.front(), term);
    }
    if (pattern.kind == Pattern::Kind::same || term.known == Terms::none) {
        return Fit::perhaps;
    }
    if (const std::optional<Term> constant = constant_of(pattern, terms_)) {
        return *constant == term.known ? Fit::always : Fit::never;
    }
    Fit worst = terms_.symbol_of(term.known) == pattern.symbol ? Fit::always : Fit::never;
    for (std::size_t i = 0; i < pattern.operands.size() && worst != Fit::never; ++i) {
        worst = std::min(worst, fit(pattern.operands[i], {terms_.child(term.known, i)}));
    }
    return worst;
}

ClauseCompiler::Fit ClauseCompiler::fit(const Clause& clause, std::span<const Operand> inputs) const {
    Fit worst = Fit::always;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        worst = std::min(worst, fit(clause.inputs[i], inputs[i]));
    }
    return worst;
}

void ClauseCompiler::match(const Pattern& pattern, const Operand& term, Label fail, bool top_is_known) {
    if (pattern.kind == Pattern::Kind::bind) {
        scope_.slots[pattern.slot] = term;
        for (const Pattern& also : pattern.operands) {
            match(also, term, fail, top_is_known);
        }
    } else if (pattern.kind == Pattern::Kind::same) {
        require_equal(term, scope_.slots[pattern.slot], true, fail);
    } else if (const std::optional<Term> constant = constant_of(pattern, terms_)) {
        if (!top_is_known) {
            require_equal(term, {*constant}, true, fail);
        }
    } else if (pattern.kind == Pattern::Kind::construct) {
        match_parts(pattern, term, fail, top_is_known);
    }
}

void ClauseCompiler::match_parts(const Pattern& pattern, const Operand& term, Label fail, bool top_is_known) {
    auto needed = static_cast<std::uint32_t>(pattern.operands.size());
    while (needed > 0 && pattern.operands[needed - 1].kind == Pattern::Kind::any) {
        --needed;
    }
    if (term.known != Terms::none && terms_.symbol_of(term.known) == pattern.symbol) {
        for (std::size_t i = 0; i < needed; ++i) {
            match(pattern.operands[i], {terms_.child(term.known, i)}, fail);
        }
        return;
    }
    const Register first = fresh(needed);
    if (needed > 0 || !top_is_known) {
        out_.emit({Op::unpack, in_register(term), pattern.symbol, first, needed, fail});
    }
    for (Register i = 0; i < needed; ++i) {
        match(pattern.operands[i], {.place = first + i}, fail);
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
            case Premise::Kind::member:
                fail = loop_over(premise, value(premise.values.front()), fail);
                break;
            case Premise::Kind::derive:
                fail = derive(premise, use, fail);
        }
    }
    return fail;
}

Label ClauseCompiler::loop_over(const Premise& premise, const Operand& list, Label fail) {
    const Register element = fresh(2);
    move(element + 1, list);
    out_.origin.location = &premise.location;
    const Label loop = out_.here();
    out_.emit({.op = Op::next_element, .a = element, .b = element + 1, .otherwise = fail});
    match(premise.patterns.front(), {.place = element}, loop);
    return loop;
}

Label ClauseCompiler::derive(const Premise& premise, Use use, Label fail) {
    const std::vector<Operand> operands = values(premise.values);
    if (const std::optional<Label> again = unfold(premise, operands, use, fail)) {
        return *again;
    }
    const std::vector<Register> inputs = in_registers(operands);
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
        match(premise.patterns[i], {.place = row + i}, loop);
    }
    return loop;
}

void ClauseCompiler::require(const Expr& condition, bool wanted, Label fail) {
    if (const std::optional<Term> known = fold(condition)) {
        require_equal({*known}, {Terms::yes}, wanted, fail);
    } else if (condition.kind == Expr::Kind::builtin && condition.builtin == Builtin::negation) {
        require(condition.operands.front(), !wanted, fail);
    } else if (condition.kind == Expr::Kind::builtin && is_test(condition.builtin)) {
        compare(condition, wanted, fail);
    } else if (condition.kind == Expr::Kind::call) {
        require_call(condition, wanted, fail);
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
        require_equal(value(condition), {Terms::yes}, wanted, fail);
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
    const std::vector<Operand> sides = values(comparison.operands);
    if (comparison.builtin == Builtin::equal) {
        require_equal(sides[0], sides[1], wanted, fail);
        return;
    }
    const std::vector<Register> places = in_registers(sides);
    if (comparison.builtin == Builtin::less) {
        out_.emit({.op = wanted ? Op::less : Op::not_less, .a = places[0], .b = places[1], .otherwise = fail});
    } else {
        out_.emit({.op = wanted ? Op::not_less : Op::less, .a = places[1], .b = places[0], .otherwise = fail});
    }
}

void ClauseCompiler::require_equal(const Operand& a, const Operand& b, bool wanted, Label fail) {
    if (a.known != Terms::none && b.known != Terms::none) {
        if ((a.known == b.known) != wanted) {
            out_.jump(fail);
        }
    } else if (a.known != Terms::none) {
        require_equal(b, a, wanted, fail);
    } else if (b.known != Terms::none) {
        out_.emit({.op = wanted ? Op::is : Op::is_not, .a = in_register(a), .b = b.known, .otherwise = fail});
    } else {
        out_.emit(
            {.op = wanted ? Op::same : Op::different, .a = in_register(a), .b = in_register(b), .otherwise = fail});
    }
}

}  // namespace lockstep::rules::machine
