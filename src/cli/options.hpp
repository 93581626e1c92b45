#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/engine.hpp"
#include "equivalence/relation.hpp"
#include "generate/target.hpp"
#include "lts/relabelling.hpp"
#include "testing/connection.hpp"
#include "testing/measure.hpp"

namespace lockstep::motion {
enum class Cover : std::uint8_t;
}

namespace lockstep::cli {

struct Context;
struct Answer;

/// The command line. Each command reads the fields that it has options for.
struct Options {
    Answer (*command)(Context&) = nullptr;  // null when only `help` is to be shown
    std::string help;
    std::string program;               // as the user started it, for the commands that we suggest
    std::vector<std::string> shown;    // the options that bear on a verdict, each as in "--set MAX=3"
    std::vector<Diagnostic> warnings;  // about options that have no effect

    bool json = false;
    Limits limits;
    std::uint64_t seed = 0;
    std::optional<Engine> engine;
    std::optional<std::uint64_t> depth;
    bool no_slice = false;
    std::string checkpoint;  // a folder
    bool resume = false;
    std::optional<std::chrono::duration<double>> checkpoint_every;

    std::string model;
    std::string other_model;
    std::vector<std::string> semantics;  // one for all models, or one for each
    std::vector<std::string> constants;
    std::vector<std::string> ranges;
    std::vector<std::string> languages;
    bool derivations = false;
    bool run_timers = false;
    bool labels_only = false;
    lts::Relabelling relabelling;
    equivalence::Relation relation = equivalence::Relation::strong;
    std::set<std::string> outputs;
    std::string output;
    std::string save_formula;
    std::vector<std::string> property_files;
    std::vector<std::string> properties;
    std::string save_trace;
    std::string save_graph;
    std::string evidence;
    std::string junit;
    std::string html;
    std::vector<std::string> expect_fail;
    std::string trace;
    std::optional<std::vector<std::string>> steps;
    std::vector<std::string> loop;
    bool interactive = false;
    std::string inputs;
    std::optional<std::uint64_t> effort;

    testing::Connection connection;
    testing::Measure measure = testing::Measure::transitions;
    std::optional<motion::Cover> motion_cover;
    std::optional<std::uint64_t> walk;
    std::optional<std::size_t> extra_states;
    std::string suite;
    std::string intentions;
    bool negative = false;
    std::string format;
    std::optional<std::string> only;
    std::optional<double> tolerance;
    bool keep_going = false;
    std::uint64_t max_inputs = UINT64_MAX;

    std::vector<generate::Target> targets;
    bool flat = false;
    std::vector<std::string> artifacts;
    std::optional<std::uint64_t> random_models;
    std::string notation = "pedal";
    std::optional<std::string> generator;

    std::vector<std::string> files;  // of a command that takes any number
    std::vector<std::string> metamodels;
    std::vector<std::string> contracts;
    std::vector<std::string> formulas;
    std::string counterexamples;

    bool check_only = false;
    std::uint16_t port = 0;
};

/// "0.1.0"
std::string_view release();

/// Throws `InputError` for a mistake in usage.
Options parse_options(std::span<const char* const> arguments);

}  // namespace lockstep::cli
