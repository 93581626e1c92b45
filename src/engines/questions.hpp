#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "logic/findings.hpp"
#include "logic/property.hpp"
#include "lts/system.hpp"

namespace lockstep::engines {

/// What is asked for the sake of a property, of an engine that takes each guess as a choice of the model.
struct Question {
    enum class Role : std::uint8_t {
        same,      // the model has no unknowns
        perhaps,   // can a sought state be reached, or one in which the property cannot be read?
        surely,    // can a sought state be reached without a guess?
        all_runs,  // does the formula hold of all runs, and can it be read all along them?
        sure_runs  // does it hold of those that never guess?
    };

    std::size_t property = 0;
    logic::Property asked;
    Role role = Role::same;
};

/// None if the model has unknowns and only a search of its graph can allow for them.
std::vector<Question> questions_for(std::size_t place, const logic::Property& property,
                                    const lts::Signature& signature);

/// Turns the result for a question into one for its property. A verdict stays only if no unknown can change it.
logic::Result conclude(logic::Result result, const Question& question, const logic::Property& property,
                       const lts::System& semantics);

}  // namespace lockstep::engines
