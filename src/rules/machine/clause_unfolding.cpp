#include <algorithm>
#include <utility>

#include "rules/machine/clause_compiler.hpp"

namespace lockstep::rules::machine {
namespace {

constexpr std::size_t deepest_unfolding = 100;

/// Unfolding a goal gives up the removal of repeats among its answers, so it must not multiply them.
bool has_one_source(const Clause& clause) {
    return std::ranges::count(clause.premises, Premise::Kind::member, &Premise::kind) == 0 &&
           std::ranges::count(clause.premises, Premise::Kind::derive, &Premise::kind) <= 1;
}

}  // namespace

/// Asking uses some up, since unfolding may write nothing.
bool ClauseCompiler::has_room() const {
    const bool has_some = depth_ < deepest_unfolding && out_.code.instructions.size() < shop_.room;
    shop_.room -= has_some ? 1 : 0;
    return has_some;
}

std::optional<Term> ClauseCompiler::recall(DefinitionId function, std::span<const Operand> inputs) const {
    std::vector<Term> arguments(inputs.size());
    std::ranges::transform(inputs, arguments.begin(), &Operand::known);
    const bool can_ask = shop_.room > 0 && std::ranges::count(arguments, Terms::none) == 0;
    const Term value = can_ask ? shop_.recall(function, arguments) : Terms::none;
    return value != Terms::none ? std::optional(value) : std::nullopt;
}

std::vector<const Clause*> ClauseCompiler::candidates(DefinitionId definition, std::span<const Operand> inputs) const {
    const Definition& callee = shop_.program.definitions[definition];
    const bool is_abbreviation = callee.is_function && callee.clauses.size() == 1 && callee.inputs > 1;
    const std::optional<std::size_t> principal =
        is_abbreviation ? shop_.principal[definition].value_or(0) : shop_.principal[definition];
    std::vector<const Clause*> clauses;
    if (!principal || inputs[*principal].known == Terms::none || !terms_.is_compound(inputs[*principal].known) ||
        !has_room()) {
        return clauses;
    }
    for (const Clause& clause : callee.clauses) {
        if (fit(clause, inputs) != Fit::never) {
            clauses.push_back(&clause);
        }
        if (callee.is_function && must_apply(clause, inputs)) {
            break;
        }
    }
    return clauses;
}

bool ClauseCompiler::must_apply(const Clause& clause, std::span<const Operand> inputs) const {
    return clause.premises.empty() && fit(clause, inputs) == Fit::always;
}

ClauseCompiler::Scope ClauseCompiler::enter(const Clause& clause, std::span<const Operand> inputs, Label fail) {
    Scope outer = std::exchange(scope_, {&clause, std::vector<Operand>(clause.slots.size())});
    ++depth_;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        match(clause.inputs[i], inputs[i], fail);
    }
    return outer;
}

void ClauseCompiler::leave(Scope outer) {
    scope_ = std::move(outer);
    --depth_;
}

Operand ClauseCompiler::call(const Expr& expr, std::span<const Operand> inputs) {
    if (const std::optional<Term> known = recall(expr.definition, inputs)) {
        return {*known};
    }
    const std::vector<const Clause*> clauses = candidates(expr.definition, inputs);
    if (clauses.empty()) {
        return emit_value(Op::call, expr.definition, expr, inputs);
    }
    if (must_apply(*clauses.front(), inputs)) {
        Scope outer = enter(*clauses.front(), inputs, 0);
        const Operand result = value(clauses.front()->outputs.front());
        leave(std::move(outer));
        return result;
    }
    const Register result = fresh();
    const Label end = out_.label();
    for (const Clause* clause : clauses) {
        const Label next = out_.label();
        Scope outer = enter(*clause, inputs, next);
        solve(clause->premises, Use::in_order, next);
        move(result, value(clause->outputs.front()));
        leave(std::move(outer));
        out_.jump(end);
        out_.place(next);
    }
    move(result, emit_value(Op::call, expr.definition, expr, inputs));  // for its fault
    out_.place(end);
    return {.place = result};
}

void ClauseCompiler::require_call(const Expr& expr, bool wanted, Label fail) {
    const std::vector<Operand> inputs = values(expr.operands);
    const std::vector<const Clause*> clauses = candidates(expr.definition, inputs);
    if (clauses.empty() || !must_apply(*clauses.front(), inputs)) {
        require_equal(call(expr, inputs), {Terms::yes}, wanted, fail);
        return;
    }
    Scope outer = enter(*clauses.front(), inputs, 0);
    require(clauses.front()->outputs.front(), wanted, fail);
    leave(std::move(outer));
}

void ClauseCompiler::for_each(std::span<const Premise> premises, Use use, Label done,
                              const std::function<void(Label)>& then) {
    const auto loop = std::ranges::find(premises, Premise::Kind::member, &Premise::kind);
    const Label fail = solve({premises.begin(), loop}, use, done);
    if (loop == premises.end()) {
        then(fail);
        return;
    }
    const std::span rest(loop + 1, premises.end());
    Operand list = value(loop->values.front());
    for (; list.known != Terms::none && list.known != Terms::nil && has_room(); list = {terms_.child(list.known, 1)}) {
        const Operand element{terms_.child(list.known, 0)};
        if (fit(loop->patterns.front(), element) != Fit::never) {
            const Label next = out_.label();
            match(loop->patterns.front(), element, next);
            ++depth_;
            for_each(rest, use, next, then);
            --depth_;
            out_.place(next);
        }
    }
    if (list.known == Terms::nil) {
        out_.jump(fail);
    } else {
        then(solve(rest, use, loop_over(*loop, list, fail)));
    }
}

std::optional<Label> ClauseCompiler::unfold(const Premise& premise, std::span<const Operand> inputs, Use use,
                                            Label fail) {
    const std::vector<const Clause*> clauses = candidates(premise.definition, inputs);
    if (use != Use::rule || clauses.size() != 1 || !has_one_source(*clauses.front())) {
        return std::nullopt;
    }
    Scope outer = enter(*clauses.front(), inputs, fail);
    const Label again = solve(clauses.front()->premises, use, fail);
    const std::vector<Operand> outputs = values(clauses.front()->outputs);
    leave(std::move(outer));
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        match(premise.patterns[i], outputs[i], again);
    }
    return again;
}

}  // namespace lockstep::rules::machine
