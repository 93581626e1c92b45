#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "rules/machine/assembler.hpp"

namespace lockstep::rules::machine {

/// The term that a pattern stands for, if it is a number, a text or a constructor without operands.
std::optional<Term> constant_of(const Pattern& pattern, Terms& terms);

/// The value of a call if it has been worked out and is still at hand, or else `Terms::none`.
using Recall = std::function<Term(DefinitionId function, std::span<const Term> arguments)>;

/// What all clauses of a program are compiled with.
struct Workshop {
    const Program& program;
    Terms& terms;
    Term model;
    Recall recall;
    Assembler out;

    /// For each definition, the input whose constructor tells its clauses apart best, if any does.
    std::vector<std::optional<std::size_t>> principal;

    /// Calls and loops are unfolded while the code is shorter than this.
    std::size_t room = 0;
};

/// A value as the compiler knows it.
struct Operand {
    Term known = Terms::none;
    Register place = 0;                 // unless it is known
    std::optional<std::size_t> change;  // set for a map that is only built, into `place`, once it is needed whole
};

/// Compiles one clause. No register is used for two things, so a loop finds its own as it left them.
///
/// What is known is used up: patterns are matched now, a call whose principal input is known is unfolded, and so is a
/// loop over a known list. So an evaluator that is given a part of the model turns into straight code for that part.
class ClauseCompiler {
  public:
    ClauseCompiler(Workshop& shop, const Definition& definition, const Clause& clause);

    /// The code goes to `next` when it has no more to give. An index has already tested the top of the input `indexed`.
    /// Returns how many registers it needs.
    Register compile(std::span<const Operand> inputs, Label next, std::optional<std::size_t> indexed);

    /// False only if the clause is sure not to match.
    bool may_match(std::span<const Operand> inputs) const { return fit(*scope_.clause, inputs) != Fit::never; }

  private:
    /// What is done with the solutions of premises. Only a rule can do with answers that are not yet final.
    enum class Use : std::uint8_t { rule, any, in_order };
    enum class Fit : std::uint8_t { never, perhaps, always };

    /// The clause that is being compiled or unfolded.
    struct Scope {
        const Clause* clause = nullptr;
        std::vector<Operand> slots;
    };

    /// `map[key := value]`
    struct Change {
        Operand map;
        Term key = 0;
        Operand value;
    };

    // clause_compiler.cpp: patterns, premises and conditions
    Register fresh(std::size_t count = 1);
    Fit fit(const Pattern& pattern, const Operand& term) const;
    Fit fit(const Clause& clause, std::span<const Operand> inputs) const;
    void match(const Pattern& pattern, const Operand& term, Label fail, bool top_is_known = false);
    void match_parts(const Pattern& pattern, const Operand& term, Label fail, bool top_is_known);

    /// Falls through with each solution. Returns where to go for the next.
    Label solve(std::span<const Premise> premises, Use use, Label fail);
    Label loop_over(const Premise& premise, const Operand& list, Label fail);
    Label derive(const Premise& premise, Use use, Label fail);

    /// Falls through if the Boolean is `wanted`.
    void require(const Expr& condition, bool wanted, Label fail);
    void require_either(const Expr& conditional, bool wanted, Label fail);
    void compare(const Expr& comparison, bool wanted, Label fail);
    void require_equal(const Operand& a, const Operand& b, bool wanted, Label fail);

    /// Whether it is compiled to jumps.
    static bool is_test(Builtin builtin) { return builtin <= Builtin::less_equal; }

    // clause_values.cpp
    std::optional<Term> fold(const Expr& expr);
    Operand value(const Expr& expr);
    std::vector<Operand> values(std::span<const Expr> exprs);
    Register in_register(const Operand& operand);
    std::vector<Register> in_registers(std::span<const Operand> operands);
    void move(Register to, const Operand& from);
    Operand emit_value(Op op, std::uint32_t what, const Expr& expr, std::span<const Operand> operands);
    Operand choose(const Expr& condition, const Expr* yes, const Expr* no);
    Operand builtin(const Expr& expr);
    Operand read_map(const Expr& expr, Operand map, Term key);
    Operand collect(const Expr& comprehension, bool as_map);

    // clause_unfolding.cpp
    /// The clauses that may match, if the call is worth unfolding. For a function, up to the first that must apply.
    std::vector<const Clause*> candidates(DefinitionId definition, std::span<const Operand> inputs) const;
    bool has_room() const;
    std::optional<Term> recall(DefinitionId function, std::span<const Operand> inputs) const;
    bool must_apply(const Clause& clause, std::span<const Operand> inputs) const;
    Scope enter(const Clause& clause, std::span<const Operand> inputs, Label fail);
    void leave(Scope outer);
    Operand call(const Expr& expr, std::span<const Operand> inputs);
    void require_call(const Expr& expr, bool wanted, Label fail);

    /// Has `then(again)` write, perhaps several times, what is done with a solution before it goes to `again`.
    void for_each(std::span<const Premise> premises, Use use, Label done, const std::function<void(Label)>& then);
    std::optional<Label> unfold(const Premise& premise, std::span<const Operand> inputs, Use use, Label fail);

    Workshop& shop_;
    Assembler& out_;
    Terms& terms_;
    const Definition& definition_;
    Scope scope_;
    std::size_t depth_ = 0;  // of unfolding
    std::vector<Change> changes_;
    Register used_;
};

}  // namespace lockstep::rules::machine
