#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "motion/solver/moment.hpp"
#include "motion/solver/solver.hpp"

namespace lockstep::motion {

/// The readings of each step, from the start.
using Run = std::vector<Readings>;

/// Some restrictions, each with whether it is active.
using PartialActivation = std::vector<std::pair<std::size_t, bool>>;

/// Finds runs of a model, over reachable activation states only. It belongs to the thread of its solver. Any function
/// may throw `Undecided` or `Stopped`.
class Explorer {
  public:
    /// Both must outlive it. Throws `InputError` if no readings meet the assumptions.
    Explorer(const Dependencies& dependencies, Solver& solver);

    Solver& solver() { return solver_; }

    /// A step from any activation state, with variables for that and for the readings.
    Moment& now() { return now_; }

    /// A run of possible readings whose last step is one that the goal allows. The goal is about `now`, and within the
    /// slice. It may have further variables, and the solver's last solution is one for that step. It holds together
    /// with what was added to the solver, which must not be about what is outside the slice.
    std::optional<Run> find(const Slice& slice, Formula goal);

    /// What the last solution has for the sensors of the slice, and for the others some that are possible.
    Readings readings_in(Moment& moment, const Slice& slice);

    /// Possible readings, in which things are far apart if the assumptions allow that.
    const Readings& usual() const { return usual_; }

  private:
    void require_possible(const Slice& slice);
    Formula starts_in(const PartialActivation& state);
    PartialActivation simplest_start(const Slice& slice, std::vector<Formula> facts);

    /// A run, perhaps of no steps, after which these restrictions are as wanted. Each must have a `deactivation`.
    /// Leaves in `wanted` what cannot be reached.
    std::optional<Run> peel(PartialActivation& wanted);
    bool has_last_step(const PartialActivation& wanted, bool must_switch_on);

    const Dependencies& dependencies_;
    Solver& solver_;
    Formulas& f_;
    Moment now_;
    Moment earlier_;
    Readings usual_;
    std::vector<PartialActivation> unreachable_;
};

}  // namespace lockstep::motion
