#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "lts/mealy_machine.hpp"
#include "testing/learn/journal.hpp"
#include "testing/program.hpp"

namespace lockstep::testing::learn {

struct Settings {
    std::vector<std::string> inputs;  // at least one
    std::optional<std::uint64_t> max_inputs;
    std::uint64_t effort = 0;  // a hypothesis is accepted after this many inputs of tests for each transition
    std::uint64_t seed = 0;
};

struct Outcome {
    lts::MealyMachine machine;   // the last hypothesis, without the transitions that were never tried
    bool is_consistent = false;  // whether it is complete, and known to agree with all that was seen
    std::uint64_t tests = 0;     // that it has passed
    std::uint64_t test_inputs = 0;
    std::uint64_t inputs = 0;  // in all, as if the journal had saved none
    std::uint64_t resets = 0;

    std::optional<std::string> stopped;                     // completes "stopped ..."
    std::optional<std::string> fault;                       // completes "the program ..."
    std::vector<std::string> trace;                         // the run with the fault
    std::optional<std::vector<std::string>> earlier_trace;  // the run that it disagrees with
};

/// Learns until a hypothesis has passed its tests, a limit is reached, or the program is at fault. A journal, if
/// there is one, answers what it can and is given each new answer.
Outcome learn(Program& program, Journal* journal, const Settings& settings, Budget& budget);

}  // namespace lockstep::testing::learn
