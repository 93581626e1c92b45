#include "testing/tester.hpp"

#include "base/text.hpp"
#include "equivalence/runs.hpp"
#include "testing/shrink.hpp"
#include "testing/steering.hpp"

namespace lockstep::testing {
namespace {

/// The inputs of a trace. What the program answers is for the model to judge, so other labels are passed over.
std::vector<LabelId> inputs_in(const std::vector<Location>& trace, const Specification& specification,
                               const lts::Alphabet& labels) {
    std::vector<LabelId> inputs;
    for (const Location& place : trace) {
        if (place.text() != "delta") {
            const lts::Label& label = labels[lts::resolve_labels({&place, 1}, labels).front()];
            if (const auto input = specification.find(label.text, lts::Direction::input)) {
                inputs.push_back(*input);
            }
        }
    }
    return inputs;
}

void count_coverage(const Specification& specification, const Dialogue& dialogue, TestOutcome& outcome) {
    const lts::Graph& graph = specification.graph();
    std::set<std::pair<TestOutcome::Gap*, LabelId>> listed;
    for (lts::StateId state = 0; state < graph.states(); ++state) {
        const auto is_input = [&](Edge edge) { return specification.is_input(edge.label); };
        const bool is_at_rest = std::ranges::all_of(graph.edges(state), is_input);
        for (const Edge& edge : graph.edges(state)) {
            if (edge.label == equivalence::tau) {
                continue;
            }
            ++outcome.total;
            if (dialogue.covered()[specification.number_of(edge)]) {
                ++outcome.covered;
                continue;
            }
            TestOutcome::Gap& gap = is_input(edge) && !is_at_rest ? outcome.never_at_rest : outcome.not_reached;
            ++gap.transitions;
            if (listed.emplace(&gap, edge.label).second) {
                gap.labels.push_back(specification.text(edge.label));
            }
        }
    }
}

}  // namespace

TestOutcome test(const notations::Model& model, const TestPlan& plan, Budget& budget, Diagnostics& diagnostics) {
    Specification specification(model, plan.outputs, budget, diagnostics);
    Program program(plan.connection);
    Dialogue dialogue(specification, program);
    TestOutcome outcome;
    outcome.stopped = until_stopped([&] {
        try {
            if (plan.trace) {
                const std::vector<LabelId> inputs =
                    inputs_in(*plan.trace, specification, model.system->signature().labels);
                outcome.failure = dialogue.run(inputs);
                if (!outcome.failure && dialogue.inputs_taken() < inputs.size()) {
                    throw Stopped("because the model does not allow " +
                                  in_quotes(specification.text(inputs[dialogue.inputs_taken()])) + " after " +
                                  counted(dialogue.inputs_taken(), "input"));
                }
            } else if (plan.walk) {
                walk(specification, dialogue, program.is_synced(), std::min(*plan.walk, plan.most_inputs), plan.seed,
                     budget);
            } else {
                cover(specification, dialogue, program.is_synced(), plan.most_inputs, budget);
            }
        } catch (Failure& failure) {
            outcome.failure = std::move(failure);
        }
    });
    count_coverage(specification, dialogue, outcome);
    outcome.inputs = program.inputs();
    outcome.resets = program.resets();
    if (outcome.failure && !plan.trace) {
        outcome.stopped = until_stopped([&] {
            try {
                outcome.is_flaky = !shrink(*outcome.failure, specification, dialogue);
            } catch (const InputError& error) {  // a server that has crashed does not come back
                throw Stopped(std::string("because ") + error.what());
            }
        });
    }
    if (outcome.failure) {
        Budget unspent;
        outcome.run.initial = model.semantics->initial();
        until_stopped([&] {
            outcome.run = equivalence::follow(outcome.failure->allowed, model, specification.labels(), unspent);
        });
    }
    return outcome;
}

}  // namespace lockstep::testing
