#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "symbolic/terms.hpp"

namespace lockstep::symbolic::smt {

/// A variable of the gates with a value.
struct Bit {
    Term variable = Terms::falsity;
    bool value = false;

    auto operator<=>(const Bit&) const = default;
};

/// The states in which some latches have these values. Sorted.
using Cube = std::vector<Bit>;

/// The inputs that are true at one moment.
using Inputs = std::vector<Term>;

/// The inputs at each moment of a run, with the last. So it has one more than the run has steps.
using Stimulus = std::vector<Inputs>;

/// The value of each gate at one moment, by term. Each of the 64 bits is a run of its own, and one run fills all.
using Values = std::vector<std::uint64_t>;

constexpr std::uint64_t in_all_runs(bool value) { return value ? UINT64_MAX : 0; }

/// Gates with memory. Each of their variables is a latch or else an input, and any inputs give one next state.
/// Latches may be added at any time, since that changes nothing for the others.
class Circuit {
  public:
    struct Latch {
        Term next = Terms::falsity;
        bool initial = false;
    };

    explicit Circuit(Terms& gates) : gates(gates) {}

    Terms& gates;

    /// A variable that is an input until `latch` is called on it.
    Term fresh() { return gates.variable(gates.add_boolean()); }
    void latch(Term variable, Term next, bool initial = false) { latches_[variable] = {next, initial}; }

    /// A new latch that tells whether the gate was true at an earlier moment.
    Term once(Term gate);

    /// Null for an input.
    const Latch* find(Term variable) const;

    /// Records a gate over latches that is true in all reachable states. Proofs rest on it.
    void add_fact(Term fact);

    /// What some gates depend on, however many steps back.
    struct Cone {
        std::vector<Term> gates;  // rising, with the variables
        std::vector<Term> latches;
        std::vector<Term> inputs;
        std::vector<Term> facts;  // those about these latches alone
    };
    Cone cone_of(std::span<const Term> roots) const;

    /// Works out the cone's gates from the values of its variables.
    void evaluate(const Cone& cone, Values& values) const;

    /// Calls `visit` with the values at each moment.
    void simulate(const Cone& cone, const Stimulus& stimulus, const std::function<void(const Values&)>& visit) const;

    /// The gate for the states that are not in the cube.
    Term outside(const Cube& cube) const;

    /// Whether several gates have this one as an operand.
    bool is_shared(Term gate) const;

  private:
    struct Fact {
        Term gate;
        std::vector<std::size_t> variables;
    };

    absl::flat_hash_map<Term, Latch> latches_;
    std::vector<Fact> facts_;
    absl::flat_hash_set<Term> known_facts_;
    mutable std::vector<std::uint32_t> uses_;
};

/// The question whether a gate is ever true.
struct Goal {
    Term gate = Terms::falsity;

    /// True at all moments but the last of each shortest run to it.
    Term meanwhile = Terms::truth;
};

}  // namespace lockstep::symbolic::smt
