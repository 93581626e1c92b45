#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "base/verdict.hpp"
#include "lts/trace.hpp"

namespace lockstep::crosscheck {

/// What one judge found of one artifact.
struct Judgement {
    std::optional<Verdict> verdict;  // none if it was skipped
    std::string detail;              // how far the verdict reaches, or what is wrong, or why there is none

    // Evidence, as far as there is any
    lts::Trace trace;
    std::optional<std::string> formula;  // holds in the model and fails in the artifact
    std::string log;                     // of a tool
    bool is_unusable = false;            // it could not even be made, built or read
};

struct Row {
    std::string name;  // the target, or the user's file
    std::string judge;
    bool is_proof = false;  // or else a test
    Judgement judgement;
    double seconds = 0;
};

/// `fail` if any row is. Otherwise `inconclusive` if any row is, or if all were skipped.
Verdict verdict_of(std::span<const Row> rows);

}  // namespace lockstep::crosscheck
