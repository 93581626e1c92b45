#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "motion/check/findings.hpp"

namespace lockstep::motion {

/// A restriction that has no effect on any run, or of which that is not known.
struct Idle {
    enum class Why : std::uint8_t { never_active, always_masked, undecided };

    std::size_t restriction = 0;
    Why why = Why::undecided;

    /// Wherever it applies, one of these restrictions has a limit of the same kind that is at least as strict. None
    /// of them can be left out, as far as Z3 can tell.
    Numbers masked_by;

    std::string reason;  // why it is undecided
};

struct Idleness {
    std::vector<Idle> idle;              // in the order of the restrictions
    std::optional<std::string> stopped;  // completes "stopped ..."; further restrictions may then be idle
};

/// It has a solver of its own and does not throw `Stopped`, so it may run beside `check` on any thread. Throws
/// `InputError` if no readings meet the assumptions.
Idleness find_idle(const Model& model, Budget& budget);

/// One change to the text of a model.
struct Edit {
    enum class Part : std::uint8_t { limit, activation, deactivation, divisor, condition };

    Part part = Part::limit;
    ExprId expr = 0;   // what is replaced, in the blamed restriction only
    std::string form;  // what takes its place, with `...` for the old text
};

/// What could be worked out about a limit that is to blame for a pattern.
struct Repair {
    Pattern pattern = Pattern::defined;
    std::size_t limit = 0;

    /// Where it goes wrong, as in "it is negative where Distance[Actuals](Table, CArm) < 35 mm". May be empty.
    std::string cause;

    /// Alternatives, each of edits that belong together. Z3 has shown for each that the changed limit is not to blame
    /// for this pattern, or for `deadlock` not alone or with the same limits as before. Nothing is claimed about the
    /// other patterns.
    std::vector<std::vector<Edit>> ways;
};

/// At most one for each pattern and limit. At a limit of the budget it returns those that it has.
std::vector<Repair> find_repairs(const Model& model, const Findings& findings, Budget& budget);

struct Advice {
    std::vector<Repair> repairs;
    Idleness idleness;
};

}  // namespace lockstep::motion
