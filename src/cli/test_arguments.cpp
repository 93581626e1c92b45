#include "cli/test_arguments.hpp"

#include "base/text.hpp"
#include "lts/graph_file.hpp"
#include "lts/trace.hpp"

namespace lockstep::cli {

InputError no_test(const Options& options, const char* hint) {
    return InputError::in_file(options.suite,
                               "there is no test" + (options.only ? " named " + in_quotes(*options.only) : ""), hint);
}

void refuse_tolerance(const Options& options) {
    if (options.tolerance) {
        throw InputError::in_usage("--tolerance is only for .motion files and their suites", "leave it out");
    }
}

std::vector<Location> trace_in(const Options& options) {
    return lts::labels_in(options.steps ? Source::from_text("--steps", lts::spell_trace(*options.steps))
                                        : Source::from_file(options.trace));
}

testing::Suite suite_to_run(const std::shared_ptr<const Source>& file, const Options& options) {
    testing::Suite suite = testing::read_suite(file);
    if (options.only) {
        std::erase_if(suite.tests,
                      [&](const testing::Suite::Test& test) { return test.name().text() != options.only; });
    }
    if (suite.tests.empty()) {
        throw no_test(options, "a test starts with the line 'test NAME'");
    }
    return suite;
}

void prepare_test_outputs(const Options& options) {
    require_writable_results({options.save_trace, options.junit});
    if (!options.save_graph.empty()) {
        lts::require_graph_path(options.save_graph);
        if (options.measure != testing::Measure::transitions) {
            throw InputError::in_usage("--save-graph shows the coverage of transitions", "leave out --cover");
        }
    }
}

}  // namespace lockstep::cli
