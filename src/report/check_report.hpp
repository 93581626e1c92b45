#pragma once

#include <string>
#include <vector>

#include "logic/findings.hpp"
#include "lts/system.hpp"
#include "report/json.hpp"
#include "report/style.hpp"

namespace lockstep::report {

/// What `check` has to tell.
struct CheckReport {
    /// Where a result's evidence went.
    struct Handover {
        std::string replay;  // the command that replays its run
        std::string graph;   // the file that has its branches, if they were saved
    };

    std::string model;
    const lts::System& semantics;
    const logic::Findings& findings;
    std::vector<Handover> handovers;  // one for each result

    /// A line for each property, then each counterexample, then the verdict.
    std::string text(const Style& style) const;

    /// What there is to add to the verdict of result i, in a few words.
    std::string remark(std::size_t i) const;

    /// The evidence of result i, which has a run.
    std::string evidence(std::size_t i, const Style& style) const;

    /// What the end of that run shows, as a line of the evidence. It may be empty.
    std::string ending(std::size_t i) const;

    Json json() const;

    /// A test suite in JUnit's XML, in which an inconclusive property is an error.
    std::string junit(double seconds) const;
};

}  // namespace lockstep::report
