#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "rules/evaluator.hpp"

namespace lockstep::rules {

/// What the compiled program throws for a fault.
class Fault : public InputError {
  public:
    Fault(const InputError& error, std::vector<Term> terms) : InputError(error), context(std::move(terms)) {}

    /// The inputs of the calls that were open, from the innermost out.
    std::vector<Term> context;
};

/// The program as code for a register machine, with indexes and tables. The program and the terms must outlive it.
/// A definition that is called more than `warm_up` times on one term, such as a part of the model, gets code for that.
std::unique_ptr<Evaluator> compile(const Program& program, Terms& terms, Term model, unsigned warm_up = 100);

}  // namespace lockstep::rules
