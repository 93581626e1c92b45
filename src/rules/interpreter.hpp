#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "rules/evaluator.hpp"

namespace lockstep::rules {

/// Why a goal has an answer, or a function its value.
struct Derivation {
    DefinitionId definition = 0;
    const Clause* clause = nullptr;
    std::vector<Term> inputs;
    std::vector<Term> outputs;
    std::vector<Term> bindings;  // for each slot of the clause; `Terms::none` for one that is local to an expression

    /// Of the goals and calls that the solution needed, in order. Those that were tried in vain are not among them.
    std::vector<std::shared_ptr<const Derivation>> parts;
};

/// The meaning of a program: it walks the clauses as they are written, and shares no logic with the compiler.
class Interpreter : public Evaluator {
  public:
    /// One derivation of each answer.
    virtual std::vector<std::shared_ptr<const Derivation>> derive(DefinitionId relation,
                                                                  std::span<const Term> inputs) = 0;
};

/// The program and the terms must outlive it. A question that tries more than `most_premises` is a fault.
std::unique_ptr<Interpreter> interpret(const Program& program, Terms& terms, Term model,
                                       std::uint64_t most_premises = UINT64_MAX);

}  // namespace lockstep::rules
