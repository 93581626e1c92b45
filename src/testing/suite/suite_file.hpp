#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "notations/model.hpp"

namespace lockstep::testing {

constexpr std::string_view suite_heading = "lockstep suite 1";

/// Offline test cases, as docs/testing.md describes their file.
struct Suite {
    using Answer = std::vector<Location>;  // outputs

    struct Turn {
        Location input;               // for the start of a test, its name
        std::vector<Answer> answers;  // the test goes on after the first
    };

    struct Test {
        std::vector<Turn> turns;

        const Location& name() const { return turns.front().input; }
    };

    std::vector<Test> tests;
    Location tolerance;  // only in a suite for a `.motion` model
};

/// Throws `InputError`.
Suite read_suite(const std::shared_ptr<const Source>& file);

/// The tree of all that the tests send and allow.
notations::Model model_of(const Suite& suite, Budget& budget);

}  // namespace lockstep::testing
