#pragma once

#include <cstddef>

#include "motion/check/findings.hpp"
#include "motion/language/interpreter.hpp"

namespace lockstep::motion {

/// A witness, run on the direct interpreter.
struct Replayed {
    /// Throws `Undecided` if some of its readings are not possible, which rounding can cause. `only` is as for `step`.
    Replayed(const Model& model, const Witness& witness, const Numbers* only = nullptr);

    Activation before;
    Situation last;
    std::optional<Situation> closer;

    /// Whether the limit is to blame on this target, as `is_to_blame` has it with all rivals.
    bool blames(const Model& model, Pattern pattern, Target target, std::size_t limit) const;
};

/// Throws `Undecided`.
[[noreturn]] void reject_witness();

}  // namespace lockstep::motion
