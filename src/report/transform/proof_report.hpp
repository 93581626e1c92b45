#pragma once

#include <functional>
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
    std::vector<std::string> texts;  // their XMI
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

/// What the verdict rests on, or why there is none.
std::string remark_on(const ProofResult& result);

/// For a proof that failed. `save` gets the XMI of each port and returns a file with it. What is shown comes from those
/// files, so that it is what a replay gives.
std::unique_ptr<Refutation> refute(const ProofResult& result, const transform::Transformation& transformation,
                                   const std::function<std::string(std::size_t, const std::string&)>& save);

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
