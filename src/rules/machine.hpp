#pragma once

#include <memory>

#include "rules/evaluator.hpp"

namespace lockstep::rules {

/// The program as code for a register machine, with indexes and tables. The program and the terms must outlive it.
std::unique_ptr<Evaluator> compile(const Program& program, Terms& terms, Term model);

}  // namespace lockstep::rules
