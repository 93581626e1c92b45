#pragma once

#include <cstddef>
#include <vector>

#include "logic/game/equations.hpp"
#include "logic/temporal/formula.hpp"

namespace lockstep::logic::temporal {

/// A formula in both polarities, so that negation is a swap.
struct Sides {
    Equations::Id holds;
    Equations::Id fails;

    Sides operator!() const { return {fails, holds}; }
};

/// Turns CTL into equations over positions. Every operator is reduced to EX, EU and EG. Each fixed point recurs only in
/// itself, so there is no alternation. An engine supplies the atoms.
class CtlEquations {
  public:
    /// The steps between positions have this many labels.
    CtlEquations(const Claim& claim, std::size_t labels)
        : claim_(claim), any_label_(equations.keep(Flags(labels, 1))) {}
    virtual ~CtlEquations() = default;

    Equations equations;

  protected:
    Equations::Id translate_claim();

    /// Whether the formula asks for something to happen on every path.
    bool asks_progress() const;

    /// Whether a verdict is shown with a path.
    bool wants_evidence(bool holds) const { return !holds || claim_.formula.quantifier == Quantifier::some; }

    Sides either(Sides a, Sides b);

  private:
    virtual Sides condition(const Formula& formula) = 0;

    /// The positions on a fair cycle within `body`, and at will others that lead to one within it.
    virtual Sides recurring(Sides body, bool is_condition) = 0;

    Sides translate(const Formula& formula);
    Sides junction(bool universal, const std::vector<Sides>& parts);
    Sides both(Sides a, Sides b);
    Sides step(Sides body);
    Sides reach(Sides meanwhile, Sides goal, bool weak = false);
    Sides until(Sides meanwhile, Sides goal);
    Sides unless(Sides meanwhile, Sides goal, bool is_condition);

    const Claim& claim_;
    const Flags* any_label_;
    Sides fair_{Equations::truth, Equations::falsity};  // some fair path starts here
};

}  // namespace lockstep::logic::temporal
