#include "testing/learn/learn.hpp"

#include "testing/learn/conformance.hpp"
#include "testing/learn/lsharp.hpp"

namespace lockstep::testing::learn {
namespace {

lts::MealyMachine to_machine(const Hypothesis& hypothesis, const Teacher& teacher) {
    const ObservationTree& tree = teacher.tree();
    lts::MealyMachine machine{.states = static_cast<lts::StateId>(hypothesis.nodes.size()),
                              .initial_outputs = teacher.initial_outputs()};
    for (State state = 0; state < machine.states; ++state) {
        for (Input input = 0; input < tree.inputs(); ++input) {
            if (const Node node = tree.child(hypothesis.nodes[state], input); node != ObservationTree::none) {
                machine.transitions.push_back(
                    {state, teacher.name(input), teacher.outputs(tree.reply(node)), hypothesis.targets[state][input]});
            }
        }
    }
    return machine;
}

}  // namespace

Outcome learn(Program& program, const Settings& settings, Budget& budget) {
    Teacher teacher(program, settings.inputs, settings.max_inputs, budget);
    Random random(settings.seed);
    LSharp learner(teacher, random, budget);
    Outcome outcome;
    const auto is_accepted = [&](const Hypothesis& hypothesis) {
        ConformanceSearch search(teacher, hypothesis, random);
        const std::uint64_t transitions = hypothesis.nodes.size() * settings.inputs.size();
        const std::uint64_t before = program.inputs();
        outcome.is_consistent = true;
        while (outcome.test_inputs / transitions < settings.effort) {
            if (!search.passes_test()) {
                return false;
            }
            ++outcome.tests;
            outcome.test_inputs = program.inputs() - before;
        }
        return true;
    };
    try {
        outcome.stopped = until_stopped([&] {
            while (!is_accepted(learner.stabilise())) {
                outcome = {};
            }
        });
    } catch (const Nondeterminism& runs) {
        outcome = {.fault = runs.what(), .trace = runs.later, .earlier_trace = runs.earlier};
    } catch (const ProgramFault& fault) {
        outcome = {.fault = fault.what(), .trace = teacher.run()};
    }
    outcome.machine = to_machine(learner.guess(), teacher);
    return outcome;
}

}  // namespace lockstep::testing::learn
