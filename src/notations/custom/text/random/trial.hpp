#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "notations/custom/language.hpp"
#include "notations/custom/text/random/printer.hpp"
#include "rules/terms.hpp"

namespace lockstep::custom::text {

/// What the direct interpreter makes of a model.
struct Trial {
    /// The search of a model's states stops past this many of them, or of their steps.
    static constexpr std::size_t max_states = 100;
    static constexpr std::size_t max_steps = 1000;

    /// What one question to the rules may take.
    static constexpr std::uint64_t max_calls = 20'000;

    struct Complaint {
        std::size_t phrase = 0;  // as in an `Outline`
        std::string message;
    };
    std::vector<Complaint> complaints;

    // For a model without errors
    std::size_t liveliness = 0;  // grows with its states, steps and labels
    bool is_wild = false;        // the search was stopped, or met a fault
};

Trial try_model(const Language& language, const Tables& tables, const Printed& printed, rules::Terms& terms);

}  // namespace lockstep::custom::text
