#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/verdict.hpp"
#include "transform/contract.hpp"
#include "transform/engine/run.hpp"
#include "transform/transformation.hpp"

namespace lockstep::transform {

struct ProofSettings {
    bool prunes = true;           // drop path conditions as soon as they contradict themselves
    std::uint64_t effort = 5000;  // the candidate inputs that one search may try
};

struct Proof {
    Verdict verdict = Verdict::inconclusive;
    std::size_t path_conditions = 0;
    std::vector<RuleId> slice;  // the rules that the verdict rests on

    /// For each pattern of the contract, the rules on its path conditions.
    std::map<const Pattern*, std::vector<RuleId>> makers;

    bool is_vacuous = false;  // on `pass`: no input meets the precondition

    /// On `fail`: valid, in document order, within the assumptions, and seen to break the contract.
    std::shared_ptr<const Inputs> counterexample;

    // On `inconclusive`.
    std::string reason;
    std::optional<std::size_t> safe_size;  // no input of at most so many objects breaks the contract
};

/// One for each contract, on the budget's threads. A limit makes the unfinished ones inconclusive.
std::vector<Proof> prove(const Transformation& transformation, const Contracts& contracts,
                         const ProofSettings& settings, Budget& budget);

}  // namespace lockstep::transform
