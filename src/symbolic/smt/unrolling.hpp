#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "symbolic/smt/circuit.hpp"
#include "symbolic/smt/solver.hpp"

namespace lockstep::symbolic::smt {

/// A solver that has the gates of a circuit at successive moments, as far as they have been asked for.
class Unrolling {
  public:
    enum class Start : std::uint8_t { initial, anywhere };

    Unrolling(Context& context, const Circuit& circuit, Start start)
        : solver(context), circuit_(circuit), start_(start) {}

    Solver solver;

    Literal at(std::size_t moment, Term gate);
    Literal at(std::size_t moment, Bit bit) { return bit.value ? at(moment, bit.variable) : -at(moment, bit.variable); }

    void require(std::size_t moment, Term gate);
    void require(std::size_t moment, std::span<const Term> gates);

    /// Those of the variables that are true in the solver's solution. One that it has not been given is false.
    std::vector<Term> true_among(std::size_t moment, std::span<const Term> variables);

  private:
    using Place = std::pair<std::size_t, Term>;

    std::vector<Place> sources_of(Place place) const;
    Literal encode(Term gate, std::vector<Literal> sources);
    Literal all_of(std::vector<Literal> parts);
    Literal choice(Literal condition, Literal then, Literal otherwise);

    const Circuit& circuit_;
    Start start_;
    absl::flat_hash_map<Place, Literal> known_;
    absl::flat_hash_map<std::vector<Literal>, Literal> conjunctions_;
};

}  // namespace lockstep::symbolic::smt
