#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "equivalence/guesses.hpp"
#include "equivalence/reduce.hpp"
#include "lts/graph_file.hpp"

namespace lockstep::cli {

Answer reduce_command(Context& context) {
    const Options& options = context.options;
    if (!options.output.empty()) {
        lts::require_graph_path(options.output);
    }
    notations::Model model = context.load(options.model);
    options.relabelling.warn_of_unused_names({&model.system->signature().labels}, context.diagnostics);
    if (equivalence::can_guess(*model.system, context.budget)) {
        context.diagnostics.warning(
            {}, "the model has steps that depend on something unknown",
            "the result has each such condition go either way, and so may have runs that are not real");
    }
    context.show_warnings();
    const auto [graph, states, transitions] =
        equivalence::reduce(std::move(model), options.relation, options.relabelling, context.budget);

    Answer answer{.text = fmt::format("{}, {}, from {} and {}", counted(graph.states(), "state"),
                                      counted(graph.transitions(), "transition"), format_count(states),
                                      format_count(transitions))};
    if (!options.output.empty()) {
        lts::write_graph(graph, options.output, context.budget);
        answer.text += "; wrote " + printable(options.output);
    }
    answer.text += '\n';
    answer.json.count("states", graph.states()).count("transitions", graph.transitions());
    answer.json.count("states_before", states).count("transitions_before", transitions);
    return answer;
}

}  // namespace lockstep::cli
