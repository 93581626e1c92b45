#include "testing/branch_search.hpp"

#include "engines/engines.hpp"
#include "explore/compile.hpp"
#include "kernel/branches.hpp"
#include "kernel/interpreter.hpp"
#include "testing/state_limit.hpp"

namespace lockstep::testing {
namespace {

constexpr std::chrono::duration<double> patience{20};

/// With one more variable, which the branch sets.
kernel::Model with_flag(kernel::Model model, std::size_t number) {
    const kernel::Branches::Branch branch = kernel::Branches(model).all()[number];
    kernel::Block* block = &model.commands[branch.command].body;
    kernel::for_each_statement(model.commands[branch.command].body, [&](kernel::Statement& statement) {
        if (auto* choice = std::get_if<kernel::If>(&statement); choice != nullptr && choice == branch.choice) {
            block = branch.is_else ? &choice->else_block : &choice->then_block;
        }
    });
    block->emplace_back(kernel::Assign{model.variables.size(), data::truth(true)});
    model.variables.push_back({"the branch is taken", data::boolean_type()});
    model.initial.push_back(0);
    return model;
}

}  // namespace

BranchAnswer search_for_branch(const kernel::Model& model, std::size_t branch, Budget& budget) {
    const auto flagged = std::make_shared<const kernel::Model>(with_flag(model, branch));
    const engines::Subject subject{explore::compile(*flagged), kernel::interpret(flagged), flagged};
    const logic::Property goal{.kind = logic::Property::Kind::reachable,
                               .condition = data::reference(flagged->variables, model.variables.size())};
    Limits limits = budget.limits();
    limits.timeout = std::chrono::duration<double>(budget.seconds()) + patience;
    limits.timeout = std::min(*limits.timeout, budget.limits().timeout.value_or(*limits.timeout));
    BranchAnswer answer;
    try_within(limits, budget, [&](Budget& limited) {
        Diagnostics unheard;
        const logic::Result result =
            engines::check(subject, {&goal, 1}, {.head_start = 0}, limited, unheard).results[0];
        answer = {result.holds,
                  result.run ? lts::trace_of(*result.run, subject.semantics->signature().labels) : lts::Trace()};
    });
    return answer;
}

}  // namespace lockstep::testing
