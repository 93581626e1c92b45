#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/verdict.hpp"
#include "motion/solver/explorer.hpp"

namespace lockstep::motion {

enum class Pattern : std::uint8_t { defined, absolute_range, relative_range, monotone, deadlock, own };
constexpr std::array<std::string_view, 6> pattern_names{"defined",  "absolute-range", "relative-range",
                                                        "monotone", "deadlock",       "property"};

/// One way in which a property is violated, or a goal is reached. The interpreter has confirmed it.
struct Witness {
    /// It shows in the last step. For `deadlock` the user-dependent readings of that step are one choice among all.
    Run run;

    /// For `monotone`: other readings for the last step, in which these two objects are closer.
    std::optional<Readings> closer;
    std::array<std::size_t, 2> pair{};

    /// The sensors that bring it about. The others have values that are possible, and mostly far.
    Numbers sensors;

    /// The pivotal restrictions, and their limits that give the minimum. For `defined` those with the zero divisor,
    /// which may be in a condition. For a user's property those without whose limits it would not
    /// show: none if a limit is missing or too weak.
    Numbers restrictions;
    Numbers limits;

    /// For a user's property: the limits in force that it speaks of.
    std::vector<std::pair<Target, Kind>> named;
};

struct Result {
    Pattern pattern = Pattern::defined;
    Target target;             // unless it is `own`
    std::size_t property = 0;  // if it is
    Verdict verdict = Verdict::inconclusive;

    /// Each blames other limits, and without all of those the property would have no witness in this model.
    std::vector<Witness> witnesses;

    /// Why it is inconclusive, or why further witnesses may be missing.
    std::string reason;

    /// If so, `verdict` has been turned round.
    bool is_expected_to_fail = false;
};

struct Findings {
    std::vector<Result> results;         // by target and then by pattern, and then the user's own
    std::optional<std::string> stopped;  // completes "stopped ..."

    Verdict verdict() const;
};

/// Decides each instance of the five patterns, unless `only_own`, and the model's own properties. It uses the budget's
/// threads. Throws `InputError` if no readings meet the assumptions.
Findings check(const Model& model, Budget& budget, bool only_own = false);

}  // namespace lockstep::motion
