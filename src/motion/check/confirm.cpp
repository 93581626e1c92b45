#include "motion/check/confirm.hpp"

#include <algorithm>

namespace lockstep::motion {
namespace {

Situation checked_step(const Model& model, const Activation& before, const Readings& readings, const Numbers* only) {
    if (!is_possible(model, readings)) {
        reject_witness();
    }
    return step(model, before, readings, only);
}

}  // namespace

Replayed::Replayed(const Model& model, const Witness& witness, const Numbers* only)
    : last{.active = Activation(model.restrictions.size())} {
    for (const Readings& readings : witness.run) {
        before = last.active;
        last = checked_step(model, before, readings, only);
    }
    if (witness.closer) {
        closer = checked_step(model, before, *witness.closer, only);
    }
}

bool Replayed::blames(const Model& model, Pattern pattern, Target target, std::size_t limit) const {
    if (pattern == Pattern::defined) {
        return std::ranges::any_of(last.zero_divisors, [&](const ZeroDivisor& fault) {
            return fault.restriction == model.limits[limit].restriction && fault.limit.value_or(limit) == limit;
        });
    }
    const Kind kind = model.limits[limit].kind;
    const std::optional<InForce>& least = last.in_force(target, kind);
    if (!least || std::ranges::count(least->limits, limit) == 0) {
        return false;
    }
    switch (pattern) {
        case Pattern::monotone:
            return !closer->in_force(target, kind) || closer->in_force(target, kind)->value > least->value;
        case Pattern::deadlock:
            return least->value <= 0;
        default:
            return least->value < 0 || (kind == Kind::relative && least->value > 1);
    }
}

void reject_witness() {
    throw Undecided("Z3's witness does not hold on the interpreter; it may need an irrational number");
}

}  // namespace lockstep::motion
