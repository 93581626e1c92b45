#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "rules/machine/assembler.hpp"

namespace lockstep::rules::machine {

/// The term that a pattern stands for, if it is a number, a text or a constructor without operands.
std::optional<Term> constant_of(const Pattern& pattern, Terms& terms);

/// Compiles one clause. No register is used for two things, so a loop finds its own as it left them.
class ClauseCompiler {
  public:
    ClauseCompiler(Assembler& out, Terms& terms, Term model, const Definition& definition, const Clause& clause);

    /// The code goes to `next` when it has no more to give. An index has already tested the top of the input `indexed`.
    /// Returns how many registers it needs.
    Register compile(Label next, std::optional<std::size_t> indexed);

  private:
    /// What is done with the solutions of premises. Only a rule can do with answers that are not yet final.
    enum class Use : std::uint8_t { rule, any, in_order };

    Register fresh(std::size_t count = 1);
    void match(const Pattern& pattern, Register term, Label fail, bool top_is_known = false);

    /// Falls through with each solution. Returns where to go for the next.
    Label solve(std::span<const Premise> premises, Use use, Label fail);
    Label derive(const Premise& premise, Use use, Label fail);

    /// Falls through if the Boolean is `wanted`.
    void require(const Expr& condition, bool wanted, Label fail);
    void require_either(const Expr& conditional, bool wanted, Label fail);
    void compare(const Expr& comparison, bool wanted, Label fail);

    std::optional<Term> fold(const Expr& expr);
    Register value(const Expr& expr);
    std::vector<Register> values(std::span<const Expr> exprs);
    Register constant(Term term);
    Register choose(const Expr& condition, const Expr* yes, const Expr* no);
    Register builtin(const Expr& expr);
    Register collect(const Expr& comprehension);

    Assembler& out_;
    Terms& terms_;
    Term model_;
    const Definition& definition_;
    const Clause& clause_;
    std::vector<Register> slots_;
    Register used_;
};

}  // namespace lockstep::rules::machine
