#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "logic/findings.hpp"
#include "subjects.hpp"

namespace lockstep::twin {

/// A property, and what a twin says about it.
struct Claim {
    std::string text;
    bool holds = false;

    /// Looks further at a failure, whose run is known to be real.
    std::function<void(const logic::Result&)> judge_failure;
};

using DrawSubject = std::function<Subject(Random&)>;
using DrawClaim = std::function<Claim(const Subject&, Random&)>;

/// Checks the properties in one run. The results must not be asked for their `property` or `verdict()`.
std::vector<logic::Result> results_of(const notations::Model& model, const std::vector<std::string>& texts,
                                      const Limits& limits = {});

/// A failure has a run, any run is one of the model, and any loop closes.
void expect_real_evidence(const notations::Model& model, const logic::Result& result);

/// Puts a few claims about each of `count` subjects to the checkers, which must decide all as the twins do. Claims must
/// often hold and often fail.
void expect_twins_agree(std::size_t count, const DrawSubject& draw_subject, const DrawClaim& draw_claim);

/// The run has this many moves, and ends there, unless it stays in a deadlock.
void expect_finite_trace(const logic::Result& result, std::optional<std::size_t> moves);

}  // namespace lockstep::twin
