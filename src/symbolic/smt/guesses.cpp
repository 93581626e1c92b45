#include "symbolic/smt/guesses.hpp"

#include <algorithm>
#include <set>

#include "symbolic/smt/certificates.hpp"
#include "symbolic/smt/sightings.hpp"
#include "symbolic/smt/unrolling.hpp"

namespace lockstep::symbolic::smt {
namespace {

constexpr std::size_t widest_cell = 4;  // whose values are told apart
constexpr std::size_t most_atoms = 1000;
constexpr std::size_t most_guesses = 10'000;
constexpr std::size_t gates_to_simulate = 30'000'000;
constexpr std::size_t most_ticks = 4000;

/// The values of each bit, and of each narrow cell.
std::vector<Cube> atoms_of(std::span<const std::vector<Term>> cells) {
    std::vector<Cube> atoms;
    for (const std::vector<Term>& cell : cells) {
        for (const Term latch : cell) {
            atoms.insert(atoms.end(), {Cube{{latch, false}}, Cube{{latch, true}}});
        }
    }
    for (const std::vector<Term>& cell : cells) {
        for (std::size_t value = 0; cell.size() > 1 && cell.size() <= widest_cell && value >> cell.size() == 0;
             ++value) {
            Cube& atom = atoms.emplace_back();
            for (const Term latch : cell) {
                atom.push_back({latch, (value >> atom.size() & 1) != 0});
            }
        }
    }
    atoms.resize(std::min(atoms.size(), most_atoms));
    return atoms;
}

/// The atoms and pairs of atoms that are never met, although they are with any one bit less.
std::vector<Cube> guesses_from(std::vector<Cube> atoms, const Sightings& sightings) {
    std::set<Cube> guesses;
    const auto is_guessed = [&](Cube cube) {
        checkpoint();
        if (sightings.meet(cube)) {
            return false;
        }
        for (const Bit bit : Cube(cube)) {
            if (Cube wider = cube; std::erase(wider, bit) > 0 && !sightings.meet(wider)) {
                cube = std::move(wider);
            }
        }
        guesses.insert(cube);
        return true;
    };
    std::erase_if(atoms, is_guessed);
    for (std::size_t i = 0; i < atoms.size() && guesses.size() < most_guesses; ++i) {
        for (const Cube& other : std::span(atoms).first(i)) {
            Cube both;
            std::ranges::set_union(atoms[i], other, std::back_inserter(both));
            if (std::ranges::adjacent_find(both, {}, &Bit::variable) == both.end()) {
                is_guessed(both);
            }
        }
    }
    return {guesses.begin(), guesses.end()};
}

/// Whether a step can break one of the lemmas where all hold. Nothing if the effort reaches `end` first.
std::optional<bool> can_break(Context& context, Unrolling& step, std::span<const Term> lemmas, Effort end) {
    std::vector<Literal> one_breaks{step.solver.fresh()};
    std::vector<Literal> assumptions{-one_breaks.front()};
    for (const Term lemma : lemmas) {
        assumptions.push_back(step.at(0, lemma));
        one_breaks.push_back(-step.at(1, lemma));
    }
    step.solver.add(one_breaks);
    std::optional<bool> answer;
    while (!answer && context.effort() < end) {
        answer = step.solver.attempt(assumptions);
    }
    return answer;
}

}  // namespace

void add_guessed_facts(Context& context, Circuit& circuit, std::span<const std::vector<Term>> cells, Effort allowance) {
    std::vector<Term> latches;
    for (const std::vector<Term>& cell : cells) {
        latches.insert(latches.end(), cell.begin(), cell.end());
    }
    const Circuit::Cone cone = circuit.cone_of(latches);
    const std::size_t ticks = std::min(most_ticks, gates_to_simulate / (cone.gates.size() + 1));
    std::vector<Cube> guesses = guesses_from(atoms_of(cells), Sightings(circuit, cone, Terms::truth, ticks));

    const Effort end = context.effort() + allowance;
    Unrolling step(context, circuit, Unrolling::Start::anywhere);
    step.require(0, cone.facts);
    step.require(1, cone.facts);
    std::ranges::for_each(cone.latches, [&](Term latch) { step.at(1, latch); });
    while (!guesses.empty()) {
        std::vector<Term> lemmas(guesses.size());
        std::ranges::transform(guesses, lemmas.begin(), [&](const Cube& cube) { return circuit.outside(cube); });
        const std::optional<bool> breaks = can_break(context, step, lemmas, end);
        if (breaks == false) {
            require_proof(is_proof_by_invariant(context, circuit, Terms::falsity, lemmas));
            std::ranges::for_each(lemmas, [&](Term lemma) { circuit.add_fact(lemma); });
        }
        if (breaks != true) {
            return;
        }
        // The guesses that can be kept hold after this step, and so in all states that it leads to.
        const Sightings later(circuit, cone, Terms::truth, ticks / 100, step.true_among(1, cone.latches));
        std::erase_if(guesses, [&](const Cube& cube) { return later.meet(cube); });
    }
}

}  // namespace lockstep::symbolic::smt
