#include <absl/cleanup/cleanup.h>

#include "base/child.hpp"
#include "base/input_file.hpp"
#include "cli/quantities.hpp"
#include "crosscheck/smt2_script.hpp"
#include "crosscheck/tools.hpp"
#include "motion/language/read.hpp"
#include "motion/testing/suite.hpp"
#include "readers.hpp"
#include "sandbox.hpp"
#include "simulate/session.hpp"
#include "testing/model_program.hpp"
#include "testing/subject/model_subject.hpp"
#include "testing/suite/formulas/reader.hpp"
#include "testing/tester.hpp"

namespace lockstep::fuzz {
namespace {

std::optional<motion::Model> motion_model(const Input& input) {
    const std::vector<std::string> files = input.with({".motion"});
    if (files.empty()) {
        return std::nullopt;
    }
    return motion::read_model(Source::from_file(files.front()), input.diagnostics);
}

/// Tests a program that has written `answers` and has ended.
void test(const notations::Model& model, testing::TestPlan plan, const std::string& answers, const Input& input) {
    set_child_output(answers);
    const absl::Cleanup reset = [] { set_child_output(std::nullopt); };
    plan.connection = {.command = "program", .sync = answers.find("#sync") != std::string::npos};
    plan.most_inputs = 50;
    briefly([&](Budget& budget) { testing::test(model, plan, budget, input.diagnostics); });
}

void read_formulas(testing::formulas::SuiteReader& reader, const Input& input) {
    std::unique_ptr<lts::Subject> subject;
    std::optional<testing::formulas::Oracle> oracle;
    if (!input.others.empty()) {
        subject = testing::subject_of(input.subject(), {}, {}, input.budget, input.diagnostics);
        reader.hold_to(oracle.emplace(*subject));
    }
    while (reader.next()) {
    }
}

}  // namespace

void read_trace(const Input& input) {
    const std::shared_ptr<const Source> source = input.source();
    const std::vector<Location> labels = lts::labels_in(source);
    require(lts::loop_in(source).value_or(0) <= labels.size(), "a loop starts inside its trace");
    if (const auto model = motion_model(input)) {
        motion::test_of(*model, labels);
        return;
    }
    const notations::Model& model = input.subject();
    briefly([&](Budget& budget) {
        simulate::Session session(*model.semantics, budget, input.diagnostics);
        std::vector<Location> steps;
        for (const Location& label : labels) {
            if (label.text().starts_with("print ")) {
                session.evaluate({source, label.begin + 6, label.end});
            } else {
                steps.push_back(label);
            }
        }
        session.load(steps);
    });
}

void read_suite(const Input& input) {
    testing::formulas::SuiteReader reader(input.path);
    if (reader.has_formulas()) {
        read_formulas(reader, input);
        return;
    }
    const testing::Suite suite = testing::read_suite(reader.as_source());
    const auto model = motion_model(input);
    if (model || suite.tolerance) {
        motion::suite_of(suite, input.path, model ? &*model : nullptr);
    } else if (!suite.tests.empty()) {
        const bool is_alone = input.others.empty();
        test(is_alone ? testing::model_of(suite, input.budget) : input.subject(),
             {.suite = suite, .is_model_from_suite = is_alone}, "#sync\n", input);
    }
}

/// The lines that a tester sends to a model.
void read_stimuli(const Input& input) {
    set_standard_input(input.text);
    LineReader lines;
    if (const auto model = motion_model(input)) {
        const motion::Labels labels(*model, input.text.size() % 2 == 0);
        motion::Layer layer(*model);
        while (const std::optional<std::string> line = lines.next()) {
            const motion::Input read = labels.read(*line);
            if (!std::holds_alternative<motion::Unknown>(read)) {
                motion::is_right(motion::answer_of(*model, layer, read), *line, motion::default_tolerance);
            }
            labels.read_speed(*line);
        }
        return;
    }
    const notations::Model& model = input.subject();
    briefly([&](Budget& budget) {
        testing::ModelProgram program(*model.system, budget, 1, {[](auto) {}, [](const auto&) {}, [] {}});
        while (const std::optional<std::string> line = lines.next()) {
            if (!line->empty()) {
                program.receive(*line);
            }
        }
    });
}

/// The lines that a program sends to the tester.
void read_answers(const Input& input) {
    // This measure needs no state space.
    test(input.subject(), {.measure = testing::Measure::inputs, .walk = 20}, input.text, input);
}

void read_option(const Input& input) {
    briefly([&](Budget&) { cli::parse_count("--count", input.text); });
    briefly([&](Budget&) { cli::parse_size("--size", input.text); });
    briefly([&](Budget&) { require(cli::parse_time("--time", input.text).count() >= 0, "a time is not negative"); });
    motion::read_tolerance(input.text);
    split_command(input.text);
}

void read_artifact(const Input& input) {
    try {
        const crosscheck::Smt2Script script(input.text);
    } catch (const crosscheck::ToolFailure& refusal) {
        throw InputError::in_file(input.path, refusal.what());
    }
}

}  // namespace lockstep::fuzz
