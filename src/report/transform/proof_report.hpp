#pragma once

#include <memory>
#include <string>
#include <vector>

#include "report/json.hpp"
#include "report/style.hpp"
#include "report/transform/picture.hpp"
#include "transform/prover/explanation.hpp"

namespace lockstep::report {

/// A counterexample as it was saved, read back and run.
struct Refutation {
    std::vector<std::string> files;  // one for each input
    std::string drawing;             // may be empty
    std::string replay;
    std::unique_ptr<const transform::Inputs> inputs;
    std::unique_ptr<const transform::Run> run;
    transform::Breach breach;
    transform::Explanation explanation;
    Picture picture;
};

struct ProofResult {
    const transform::Contract* contract = nullptr;
    transform::Proof proof;
    bool is_expected_to_fail = false;
    std::unique_ptr<const Refutation> refutation;  // if the proof failed

    Verdict verdict() const;
};

struct ProofReport {
    std::string name;  // of the file with the rules
    const transform::Transformation& transformation;
    std::size_t assumptions = 0;
    std::vector<ProofResult> results;

    Verdict verdict() const;
    std::string text(const Style& style) const;
    Json json() const;
    std::string junit(double seconds) const;
};

}  // namespace lockstep::report
