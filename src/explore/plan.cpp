#include "explore/plan.hpp"

#include "explore/symbolic_run.hpp"
#include "kernel/repeats.hpp"

namespace lockstep::explore {
namespace {

using Node = Circuit::Node;

Stage command_stage(const kernel::Model& model, lts::RuleId rule, const Layout& layout,
                    const kernel::LabelNumbers& labels) {
    const kernel::Command& command = model.commands[rule];
    SymbolicRun run(layout);
    run.run_prelude(command);
    const Node guard = run.term(command.guard);
    const Node label = run.label(command.action, command.arguments, model, labels);
    run.run_body(command.body, model, labels);
    return run.stage(guard, label, rule);
}

/// The stage that sends the first pending output, and the one that runs the commands when there is none.
std::vector<Stage> output_or(std::vector<Stage> commands, const Layout& layout) {
    SymbolicRun run(layout);
    Circuit& circuit = run.circuit();
    const Node zero = circuit.constant(0);
    const Node first = run.read(layout.pending.front());
    const Node idle = circuit.equal(first, zero);

    std::vector<Stage> stages;
    stages.push_back(run.stage(idle, zero, lts::no_rule));
    stages.back().next = std::move(commands);

    for (std::size_t i = 0; i < layout.pending.size(); ++i) {
        run.write(layout.pending[i], i + 1 < layout.pending.size() ? run.read(layout.pending[i + 1]) : zero);
    }
    const Node busy = circuit.negate(idle);
    stages.push_back(run.stage(busy, circuit.add(first, circuit.constant(~Word{0})), lts::no_rule));
    return stages;
}

}  // namespace

std::vector<Stage> plan_steps(const kernel::Model& model, const Layout& layout) {
    const kernel::LabelNumbers labels(model);
    std::vector<Stage> commands;
    commands.reserve(model.commands.size());
    for (const bool may_repeat : kernel::may_repeat(model)) {
        commands.push_back(command_stage(model, commands.size(), layout, labels));
        commands.back().may_repeat = may_repeat;
    }
    return layout.pending.empty() ? std::move(commands) : output_or(std::move(commands), layout);
}

Program plan_condition(const data::Expr& condition, const Layout& layout) {
    SymbolicRun run(layout);
    const Node truth = run.term(condition);
    return run.circuit().schedule({&truth, 1});
}

}  // namespace lockstep::explore
