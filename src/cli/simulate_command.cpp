#include <unistd.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/simulator.hpp"
#include "lts/label_parts.hpp"
#include "report/fields.hpp"
#include "simulate/session.hpp"

namespace lockstep::cli {
namespace {

std::shared_ptr<const Source> trace_of_options(const Options& options) {
    lts::Trace trace = *options.steps;
    trace.insert(trace.end(), options.loop.begin(), options.loop.end());
    return Source::from_text("--steps", lts::spell_trace(trace, options.steps->size()));
}

/// The labels of a trace that may be events of the model, and those that let time pass.
std::vector<std::string> events_in(const std::shared_ptr<const Source>& trace, const lts::Relabelling& relabelling) {
    std::vector<std::string> events;
    for (const Location& place : lts::labels_in(trace)) {
        const std::string_view name = lts::split_application(place.text()).name;
        const auto is_new_name = [&](const auto& renaming) { return renaming.second == name; };
        if ((name == "elapse" || !lts::is_reserved_action(name)) && name != lts::error_label &&
            std::ranges::none_of(relabelling.renamed, is_new_name)) {
            events.emplace_back(place.text());
        }
    }
    return events;
}

}  // namespace

Answer simulate_command(Context& context) {
    const Options& options = context.options;
    const std::shared_ptr<const Source> trace = options.steps            ? trace_of_options(options)
                                                : !options.trace.empty() ? Source::from_file(options.trace)
                                                : options.run_timers     ? Source::from_text("--run-timers", "")
                                                                         : nullptr;
    notations::Settings settings = settings_of(options);
    if (trace) {
        settings.labels = events_in(trace, options.relabelling);
    }
    const notations::Model model = context.load(options.model, settings);
    options.relabelling.warn_of_unused_names({&model.semantics->signature().labels}, context.diagnostics);
    context.show_warnings();
    const std::shared_ptr<const lts::System> system = lts::relabelled(model.semantics, options.relabelling);
    if (options.run_timers && !lts::is_machine(*system)) {
        throw InputError::in_file(options.model, "--run-timers is not supported for this notation",
                                  "it is for state machines");
    }
    simulate::Session session(*system, context.budget, context.diagnostics);
    Simulator simulator(session, model, context);

    std::optional<Diagnostic> refused;
    auto stopped = until_stopped([&] {
        if (!trace) {
            simulator.start();
            refused = simulator.converse();
            return;
        }
        refused = simulator.replay(trace);
        if (options.run_timers && !refused) {
            simulator.run_timers();
        }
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

    Answer answer{.json = options.json ? report::to_json(session.run(), *system) : report::Json()};
    if (options.json && lts::is_machine(*system) && !stopped) {
        stopped = until_stopped([&] { answer.json.lists("configurations", session.configurations()); });
    }
    if (options.json && options.derivations && !stopped) {
        stopped = until_stopped([&] {
            std::vector<std::vector<std::string>> derivations(session.run().moves.size());
            for (std::size_t step = 0; step < derivations.size(); ++step) {
                derivations[step] = simulator.derivation(step);
            }
            answer.json.lists("derivations", derivations);
        });
    }
    if (stopped) {
        answer.text = context.cut_short(answer, *stopped);
    } else if (refused) {
        context.console.note({&*refused, 1});
        answer.verdict = Verdict::fail;
        answer.json.objects("diagnostics", report::to_json({&*refused, 1}));
    }
    return answer;
}

}  // namespace lockstep::cli
