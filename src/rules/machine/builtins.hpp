#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "rules/terms.hpp"

namespace lockstep::rules::machine {

/// What goes wrong in a built-in operation, which the machine gives a place.
class Refusal : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// The operations that are not jumps. They throw `Refusal`.
class Builtins {
  public:
    Builtins(const Program& program, Terms& terms) : program_(program), terms_(terms) {}

    Term apply(Builtin builtin, std::span<const Term> operands);
    Term lookup(Term map, Term key) const;

  private:
    Term calculate(Builtin builtin, std::int64_t a, std::int64_t b);
    Term on_list(Builtin builtin, std::span<const Term> operands);
    Term range(std::int64_t low, std::int64_t high);
    Term to_map();
    Term entries(Term map);

    /// The cell of the key, or else the number of cells.
    std::size_t find(std::span<const Term> cells, Term key) const;
    std::size_t lower_bound(std::span<const Term> cells, Term key) const;
    Term store(Term map, Term key, Term value);
    Term erase(Term map, Term key);
    Term join(std::span<const Term> parts, const std::string& separator);
    bool less(Term a, Term b) const { return terms_.compare(a, b) < 0; }

    const Program& program_;
    Terms& terms_;
    std::vector<Term> buffer_;
};

}  // namespace lockstep::rules::machine
