#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "symbolic/smt/circuit.hpp"

namespace lockstep::symbolic::smt {

/// Some reachable states of a cone, from seeded random walks, 64 at a time. No invariant excludes them, so they tell
/// a prover at little cost what not to try.
class Sightings {
  public:
    /// The walks take only steps at which `meanwhile` is true. They make `ticks` attempts each. They
    /// start in the initial state, or else in the one that has just these latches true.
    Sightings(const Circuit& circuit, const Circuit::Cone& cone, Term meanwhile, std::size_t ticks,
              const std::optional<std::vector<Term>>& start = std::nullopt);

    /// Whether one of them is in the cube.
    bool meet(const Cube& cube) const;

  private:
    std::size_t size_ = 0;
    absl::flat_hash_map<Term, std::vector<std::uint64_t>> columns_;  // for each latch, a bit for each state
};

}  // namespace lockstep::symbolic::smt
