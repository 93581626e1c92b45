#include "symbolic/smt/certificates.hpp"

#include <array>
#include <stdexcept>

#include "symbolic/smt/unrolling.hpp"

namespace lockstep::symbolic::smt {
namespace {

bool allows(Unrolling& unrolling, std::size_t moment, Term gate) {
    return unrolling.solver.allows(std::array{unrolling.at(moment, gate)});
}

}  // namespace

bool is_proof_by_invariant(Context& context, const Circuit& circuit, Term goal, std::span<const Term> lemmas) {
    const Term invariant = circuit.gates.all_of(lemmas);
    const Term is_broken = circuit.gates.negated(invariant);
    const Circuit::Cone cone = circuit.cone_of(std::array{goal, invariant});
    if (Unrolling start(context, circuit, Unrolling::Start::initial); allows(start, 0, is_broken)) {
        return false;
    }
    Unrolling step(context, circuit, Unrolling::Start::anywhere);
    step.require(0, cone.facts);
    step.require(1, cone.facts);
    step.require(0, lemmas);
    return !allows(step, 1, is_broken) && !allows(step, 0, goal);
}

bool is_proof_by_induction(Context& context, const Circuit& circuit, Goal goal, std::size_t k) {
    const Circuit::Cone cone = circuit.cone_of(std::array{goal.gate, goal.meanwhile});
    Unrolling base(context, circuit, Unrolling::Start::initial);
    Unrolling step(context, circuit, Unrolling::Start::anywhere);
    for (std::size_t moment = 0; moment < k; ++moment) {
        base.require(moment, cone.facts);
        if (allows(base, moment, goal.gate)) {
            return false;
        }
        base.require(moment, goal.meanwhile);
        step.require(moment, cone.facts);
        step.require(moment, std::array{goal.meanwhile, circuit.gates.negated(goal.gate)});
    }
    step.require(k, cone.facts);
    return !allows(step, k, goal.gate);
}

void require_proof(bool is_proof) {
    if (!is_proof) {
        throw std::logic_error("the SMT engine found a proof that a second solver does not confirm");
    }
}

}  // namespace lockstep::symbolic::smt
