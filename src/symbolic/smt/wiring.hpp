#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <stdexcept>
#include <vector>

#include "logic/space.hpp"
#include "symbolic/bits.hpp"
#include "symbolic/relation.hpp"
#include "symbolic/smt/circuit.hpp"
#include "symbolic/task.hpp"

namespace lockstep::symbolic::smt {

/// A property needs something that cannot be made into gates. `what()` says so to the user.
class NotTaken : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// A model as a circuit. The bits of its cells are latches, and inputs pick a step. If that one is not possible, the
/// model stays as it is.
class Wiring {
  public:
    explicit Wiring(const Task& task);
    Wiring(const Wiring&) = delete;
    Wiring& operator=(const Wiring&) = delete;

    Circuit& circuit() { return circuit_; }
    const lts::Alphabet& labels() const { return relation_.signature.labels; }

    /// The latches of the model.
    const std::vector<Term>& state() const { return state_; }

    // Gates about the step that the inputs pick.
    Term moves() const { return moves_; }
    Term takes(const logic::Flags& labels);

    // Gates about the state alone. They may throw `NotTaken`.
    Term condition(const data::Expr& expr) { return bits_.gate(relation_.condition(expr)); }
    Term enables(const logic::Flags& labels);
    Term has_no_step();
    Term is_deadlock();
    Term is_busy();

    /// The steps that the model takes at all moments but the last, up to the first at which it stays.
    Trail trail_of(const Stimulus& stimulus);

    /// The first moment at which the gate is true.
    std::optional<std::size_t> first_moment(Term gate, const Stimulus& stimulus) const;

  private:
    void add_selector();
    void add_latches();
    Term for_some_step(const std::function<Term(const Step&)>& condition);

    Relation relation_;
    Bits bits_;
    Circuit circuit_;
    std::vector<Term> state_;
    std::vector<Term> fires_;  // for each step, whether it is taken
    Term moves_ = Terms::falsity;
    std::optional<Term> has_no_step_;
};

}  // namespace lockstep::symbolic::smt
