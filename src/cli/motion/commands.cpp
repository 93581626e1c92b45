#include "cli/motion/commands.hpp"

#include <algorithm>
#include <vector>

namespace lockstep::cli {

Answer motion_command(Context& context) {
    using Command = Answer (*)(Context&);
    const std::vector<std::pair<Command, Command>> commands{
        {check_command, check_motion}, {compare_command, compare_motion},   {simulate_command, simulate_motion},
        {run_command, run_motion},     {generate_command, generate_motion}, {crosscheck_command, crosscheck_motion},
        {suite_command, suite_motion}, {test_command, test_motion},
    };
    const auto own = std::ranges::find(commands, context.options.command, &std::pair<Command, Command>::first);
    return (own == commands.end() ? context.options.command : own->second)(context);
}

}  // namespace lockstep::cli
