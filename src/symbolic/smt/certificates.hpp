#pragma once

#include <cstddef>
#include <span>

#include "symbolic/smt/circuit.hpp"
#include "symbolic/smt/solver.hpp"

namespace lockstep::symbolic::smt {

// Whether a proof shows that a goal is never reached. Each asks solvers of its own, which know nothing of the search.

/// The lemmas, which are gates over latches, hold at the start, are kept by every step, and rule out the goal.
bool is_proof_by_invariant(Context& context, const Circuit& circuit, Term goal, std::span<const Term> lemmas);

/// No run with fewer than k steps reaches the goal, and no k steps that avoid it lead to it.
bool is_proof_by_induction(Context& context, const Circuit& circuit, Goal goal, std::size_t k);

/// Throws `logic_error` unless it is.
void require_proof(bool is_proof);

}  // namespace lockstep::symbolic::smt
