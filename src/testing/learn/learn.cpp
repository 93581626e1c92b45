#include "testing/learn/learn.hpp"

#include "testing/learn/conformance.hpp"
#include "testing/learn/lsharp.hpp"

namespace lockstep::testing::learn {
namespace {

lts::MealyMachine to_machine(const Hypothesis& hypothesis, const Teacher& teacher) {
    lts::MealyMachine machine{.states = static_cast<lts::StateId>(hypothesis.nodes.size()),
                              .initial_outputs = teacher.initial_outputs()};
    for (State state = 0; state < machine.states; ++state) {
        for (Input input = 0; input < teacher.tree().inputs(); ++input) {
            if (const Reply reply = hypothesis.replies[state][input]; reply != no_reply) {
                machine.transitions.push_back(
                    {state, teacher.name(input), teacher.outputs(reply), hypothesis.targets[state][input]});
            }
        }
    }
    return machine;
}

}  // namespace

Outcome learn(Program& program, Journal* journal, const Settings& settings, Budget& budget) {
    Teacher teacher(program, journal, settings.inputs, settings.max_inputs, budget);
    Random random(settings.seed);
    LSharp learner(teacher, random, budget);
    Outcome outcome;
    Hypothesis hypothesis;
    std::uint64_t tested_from = 0;
    const auto next_is_accepted = [&] {
        hypothesis = learner.stabilise();
        ConformanceSearch search(teacher, hypothesis, random);
        const std::uint64_t transitions = hypothesis.nodes.size() * settings.inputs.size();
        tested_from = teacher.inputs_spent();
        outcome.is_consistent = true;
        while ((teacher.inputs_spent() - tested_from) / transitions < settings.effort) {
            if (!search.passes_test()) {
                return false;
            }
            ++outcome.tests;
        }
        return true;
    };
    try {
        outcome.stopped = until_stopped([&] {
            while (!next_is_accepted()) {
                outcome = {};
            }
        });
    } catch (const Nondeterminism& runs) {
        outcome = {.fault = runs.what(), .trace = runs.later, .earlier_trace = runs.earlier};
    } catch (const ProgramFault& fault) {
        outcome = {.fault = fault.what(), .trace = teacher.run()};
    }
    outcome.inputs = teacher.inputs_spent();
    outcome.resets = teacher.resets_spent();
    outcome.test_inputs = outcome.is_consistent ? teacher.inputs_spent() - tested_from : 0;
    outcome.machine = to_machine(outcome.is_consistent ? hypothesis : learner.guess(), teacher);
    return outcome;
}

}  // namespace lockstep::testing::learn
