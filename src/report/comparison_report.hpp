#pragma once

#include <array>
#include <string>

#include "equivalence/compare.hpp"
#include "lts/system.hpp"
#include "report/json.hpp"
#include "report/style.hpp"

namespace lockstep::report {

/// What `compare` has to tell.
struct ComparisonReport {
    struct Side {
        std::string name;
        const lts::System& semantics;
        std::string replay;  // the command that replays its run, if there is one
    };

    equivalence::Relation relation;
    const equivalence::Comparison& comparison;
    std::array<Side, 2> sides;

    /// The labels that differ, then the evidence, then the verdict.
    std::string text(const Style& style) const;
    Json json() const;

    /// The words after the verdict.
    std::string summary() const;

    /// How the difference ends, if there is one, in a sentence.
    std::string ending() const;
};

}  // namespace lockstep::report
