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
#include "symbolic/smt/solver.hpp"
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

    /// The latches of the model: all together, and by cell.
    const std::vector<Term>& state() const { return state_; }
    const std::vector<Bits::Word>& cells() const { return cells_; }

    // Gates about the step that the inputs pick.
    Term moves() const { return moves_; }
    Term takes(const logic::Flags& labels);

    // Gates about the state alone. They may throw `NotTaken`.
    Term condition(const data::Expr& expr) { return bits_.gate(relation_.condition(expr)); }
    Term enables(const logic::Flags& labels);
    Term has_no_step();
    Term is_busy();

    /// True in each deadlock. Where the inputs of a step are too many to try, also in some other states.
    Term may_be_deadlock();

    /// Whether a run that ends where `may_be_deadlock` is true can go on. If so, that gate is now false there.
    bool refutes_deadlock(Context& context, const Stimulus& run);

    /// The steps that the model takes at all moments but the last, up to the first at which it stays.
    Trail trail_of(const Stimulus& stimulus);

    /// The first moment at which the gate is true.
    std::optional<std::size_t> first_moment(Term gate, const Stimulus& stimulus) const;

  private:
    void add_selector();
    void add_latches();
    Term fires_with(const std::function<Term(const Step&)>& condition);
    Term for_some_inputs(Term condition);

    Relation relation_;
    Bits bits_;
    Circuit circuit_;
    std::vector<Term> state_;
    std::vector<Bits::Word> cells_;
    bool drops_steps_;         // hiding an ignored input does
    std::vector<Term> fires_;  // for each step, whether it is taken
    Term moves_ = Terms::falsity;
    std::optional<Term> has_no_step_;
    std::optional<Term> may_be_deadlock_;
};

}  // namespace lockstep::symbolic::smt
