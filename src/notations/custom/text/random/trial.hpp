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
    /// The search of a model's states stops past this many of them, or of its steps or labels.
    static constexpr std::size_t max_states = 64;
    static constexpr std::size_t max_steps = 400;

    /// What one question to the rules may take.
    static constexpr std::uint64_t max_premises = 20'000;

    struct Complaint {
        std::size_t phrase = 0;  // as in an `Outline`
        std::string message;
    };
    std::vector<Complaint> complaints;

    // For a model without errors
    std::size_t states = 0;
    std::size_t liveliness = 0;  // grows with those, its labels, and the rules and equations that its steps use
    bool is_wild = false;        // the search was stopped, or met a fault
};

/// It gives up on a model that fills the store of terms, as one soon does whose values double with each step.
Trial try_model(const Language& language, const Tables& tables, const Printed& printed, rules::Terms& terms);

}  // namespace lockstep::custom::text
