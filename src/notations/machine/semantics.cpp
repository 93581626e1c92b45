#include "notations/machine/semantics.hpp"

#include <algorithm>
#include <array>

namespace lockstep::machine {

bool Term::mentions(Op wanted) const {
    return op == wanted || std::ranges::any_of(operands, [&](const Term& part) { return part.mentions(wanted); });
}

bool Semantics::keeps(Term::Op element) const {
    return std::ranges::any_of(std::array{&csa, &ie, &iea, &ia, &o},
                               [&](const Element* other) { return other->reset.mentions(element); });
}

}  // namespace lockstep::machine
