#pragma once

#include <span>
#include <vector>

#include "symbolic/smt/circuit.hpp"
#include "symbolic/smt/solver.hpp"

namespace lockstep::symbolic::smt {

/// Gives the circuit facts that many proofs need and that IC3 is slow to find: small cubes that random walks never
/// meet, as far as they are inductive together (Flanagan and Leino's Houdini). `cells` are the groups of latches that
/// spell one value. It adds nothing if the work takes more than the allowance.
void add_guessed_facts(Context& context, Circuit& circuit, std::span<const std::vector<Term>> cells, Effort allowance);

}  // namespace lockstep::symbolic::smt
