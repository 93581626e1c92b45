#include <gtest/gtest.h>

#include "crosscheck/crosscheck.hpp"
#include "kernel/interpreter.hpp"
#include "notations/file_types.hpp"
#include "support.hpp"

namespace lockstep::crosscheck {
namespace {

/// No notation has these yet: outputs in the middle of a body, several or none, and with any arguments.
void scatter_outputs(kernel::Block& block, const kernel::Model& model, Random& random) {
    for (kernel::Statement& statement : block) {
        if (auto* choice = std::get_if<kernel::If>(&statement)) {
            scatter_outputs(choice->then_block, model, random);
        }
    }
    if (!block.empty() && random.percent(30)) {
        block.pop_back();
    }
    if (random.percent(40)) {
        const std::size_t bell = model.actions.size() - 1;
        const data::Expr argument =
            data::operation(data::Op::negation, {model.commands[random.below(model.commands.size())].guard});
        block.emplace(block.begin() + random.below(block.size() + 1), kernel::Emit{bell, {argument}});
    }
}

TEST(Generators, TakeOutputsAnywhereInACommand) {
    for (std::uint64_t seed = 0; seed < 4; ++seed) {
        Random random(seed);
        const notations::Model pedal = test::pedal_model(notations::random_notation("pedal").draw(random).text);
        const auto kernel = std::make_shared<kernel::Model>(*pedal.kernel);
        kernel->actions.push_back({"bell", lts::Direction::output, {data::boolean_type()}});
        for (kernel::Command& command : kernel->commands) {
            scatter_outputs(command.body, *kernel, random);
        }
        const std::shared_ptr<const lts::System> system = kernel::interpret(kernel);
        const notations::Model model{system, kernel, system};
        Budget budget;
        Court court(model, "m.pedal", pedal.properties, LOCKSTEP_PROGRAM, budget);
        for (const generate::Target target : generate::all_targets()) {
            for (const Row& row : court.judge_target(target)) {
                EXPECT_EQ(row.judgement.verdict.value_or(Verdict::pass), Verdict::pass)
                    << "seed " << seed << ", " << row.name << ": " << row.judgement.detail << "\n"
                    << row.judgement.log;
            }
        }
    }
}

}  // namespace
}  // namespace lockstep::crosscheck
