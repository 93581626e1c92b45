#pragma once

#include <string>
#include <vector>

#include "space.hpp"
#include "term.hpp"

namespace lockstep::twin {

struct Bound {
    data::TypePtr sort;

    /// Whether only finitely many of its values matter. If not, it is only compared with constants and with labels.
    bool is_bounded = true;
};

Term constant_term(const data::TypePtr& sort, data::Value value);
Term compare(Term::Op op, const Term& left, const Term& right);

/// Draws data expressions over the variables in `scope`.
class TermSource {
  public:
    TermSource(const Space& space, Random& random) : space_(space), random_(random) {}

    std::vector<Bound> scope;

    Term variable(std::size_t place) const;
    Term condition(bool reads_state, std::size_t depth = 2);
    Term number(std::size_t depth = 2);

    /// A value for a parameter of this sort, which is `Bool`, or `Nat` and then at most 2.
    Term parameter(const data::TypePtr& sort);

    /// The argument of a label as a constant.
    Term literal(const std::string& text) const;

    /// That constant, or something that may be equal to it.
    Term argument(const std::string& text);

  private:
    Term state_test();
    Term variable_test();

    /// A variable of a sort that is comparable to this one, or else a constant.
    Term leaf(const data::TypePtr& sort, bool must_be_bounded);

    const Space& space_;
    Random& random_;
};

bool are_comparable(const data::TypePtr& left, const data::TypePtr& right);

}  // namespace lockstep::twin
