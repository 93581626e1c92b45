#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "symbolic/terms.hpp"

namespace lockstep::symbolic {

/// Turns terms into gates: Boolean terms over the bits of their variables. A variable's bits spell its distance from
/// its lowest value, with the least significant first. Terms and variables may still be added to `words` afterwards.
class Bits {
  public:
    using Word = std::vector<Term>;

    explicit Bits(const Terms& words) : words_(words) {}

    /// It has only constants, variables, negations, junctions, `equal` and `conditional`.
    Terms gates;

    /// The gate for a Boolean term.
    Term gate(Term condition) { return word(condition).front(); }

    /// The variables of `gates` that a variable consists of.
    Word of(std::size_t variable);

    /// The bits that the variable has if it is given this term's value.
    Word encoded(Term value, std::size_t variable);

    /// Whether the variable's bits spell one of its values. Where they do not, other gates mean nothing.
    Term in_range(std::size_t variable);

  private:
    const Word& word(Term term);
    Word translate(const Terms::Node& node);
    Word rebased(Term term, Value base, std::size_t width);
    Word sum(const Word& a, const Word& b, Term carry = Terms::falsity);
    Word difference(const Word& a, Word b);
    Word product(const Word& a, const Word& b);
    Word chosen(Term condition, const Word& then, const Word& otherwise);
    Word divided(const Terms::Node& node);
    Term is_equal(const Word& a, const Word& b);
    Term is_less(const Word& a, const Word& b);

    const Terms& words_;
    std::vector<std::optional<Word>> known_;
};

/// How many bits a term takes.
std::size_t width_of(const Terms::Node& node);

}  // namespace lockstep::symbolic
