#pragma once

#include <cstdint>
#include <vector>

#include "transform/prover/prove.hpp"

namespace lockstep::transform {

/// The rules that bear on a breach.
struct Explanation {
    struct Role {
        RuleId rule;
        bool has_fired = false;
    };

    /// They make what is missing, on the path conditions that satisfy the contract.
    std::vector<Role> good;

    /// They made the objects to blame or linked them, or they make a sibling class of what is missing from the same
    /// class of input.
    std::vector<Role> bad;
};

Explanation explain(const Contract& contract, const Proof& proof, const Run& run, const Breach& breach);

}  // namespace lockstep::transform
