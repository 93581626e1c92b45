#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/simulator.hpp"
#include "report/fields.hpp"
#include "simulate/session.hpp"

namespace lockstep::cli {
namespace {

std::shared_ptr<const Source> trace_of_options(const Options& options) {
    lts::Trace trace = *options.steps;
    trace.insert(trace.end(), options.loop.begin(), options.loop.end());
    return Source::from_text("--steps", lts::spell_trace(trace, options.steps->size()));
}

}  // namespace

Answer simulate_command(Context& context) {
    const Options& options = context.options;
    const notations::Model model = context.load_relabelled();
    simulate::Session session(*model.semantics, context.budget);
    Simulator simulator(session, context);

    std::optional<Diagnostic> refused;
    const auto stopped = until_stopped([&] {
        if (!options.steps && options.trace.empty()) {
            refused = simulator.converse();
            return;
        }
        refused = simulator.replay(options.steps ? trace_of_options(options) : Source::from_file(options.trace));
        if (options.interactive && (!refused || isatty(STDIN_FILENO) != 0)) {
            if (refused) {
                context.console.note({&*refused, 1});
            }
            refused = simulator.converse();
        } else if (!refused) {
            simulator.show_state();
            simulator.show_choices();
        }
    });

    Answer answer{.json = options.json ? report::to_json(session.run(), *model.semantics) : report::Json()};
    if (stopped) {
        answer.verdict = Verdict::inconclusive;
        answer.text = context.console.style().verdict(answer.verdict) + ": stopped " + *stopped + "\n";
        answer.json.text("reason", "stopped " + *stopped);
    } else if (refused) {
        context.console.note({&*refused, 1});
        answer.verdict = Verdict::fail;
        answer.json.objects("diagnostics", report::to_json({&*refused, 1}));
    }
    return answer;
}

}  // namespace lockstep::cli
