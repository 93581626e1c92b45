#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "logic/findings.hpp"
#include "logic/property.hpp"
#include "lts/system.hpp"

namespace lockstep::engines {

/// What is asked for the sake of a property, of an engine that takes each guess as a choice of the model.
struct Question {
    std::size_t property = 0;
    logic::Property asked;

    /// With unknowns, the answer that holds however they turn out, if any does. Another needs a run without a guess.
    std::optional<bool> certain_answer;
};

std::vector<Question> questions_for(std::size_t place, const logic::Property& property,
                                    const lts::Signature& signature);

/// Turns the result for a question into one for its property. A verdict stays only if no unknown can change it.
logic::Result conclude(logic::Result result, const Question& question, const logic::Property& property,
                       const lts::System& semantics);

}  // namespace lockstep::engines
