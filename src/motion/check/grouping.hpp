#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "motion/check/findings.hpp"

namespace lockstep::motion {

/// The violations of one pattern for which the same limits are to blame.
struct Violation {
    Pattern pattern = Pattern::defined;
    std::vector<Target> targets;
    const Witness* witness = nullptr;  // for the first target, within the findings

    /// On the line to blame.
    Diagnostic diagnostic;
};

/// Of the five patterns, in the order of the source.
std::vector<Violation> group_violations(const Model& model, const Findings& findings);

/// `deadlock CArm[Rotation]`, or the name of the user's property.
std::string name_of(const Result& result, const Model& model);

}  // namespace lockstep::motion
