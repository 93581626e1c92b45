#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "explore/search.hpp"
#include "lts/graph_file.hpp"
#include "report/fields.hpp"
#include "report/text.hpp"

namespace lockstep::cli {

Answer explore_command(Context& context) {
    const std::string& output = context.options.output;
    const notations::Model model = context.load_relabelled();
    if (!output.empty()) {
        lts::require_graph_path(output);
    }
    explore::Search search(*model.system, context.budget, {},
                           output.empty() ? explore::Keep::states : explore::Keep::graph);
    const explore::Extent extent = search.extent(until_stopped([&] {
        search.finish();
        if (!output.empty()) {
            lts::write_graph(search.graph(), output, context.budget);
        }
    }));
    search.warn_of_unused_rules(context.diagnostics);

    const Verdict verdict = extent.stopped ? Verdict::inconclusive : Verdict::pass;
    std::string text = report::describe(extent);
    if (extent.stopped) {
        text = fmt::format("{}: {}", context.console.style().verdict(verdict), text);
    }
    if (!output.empty()) {
        text += fmt::format("; {} {}", extent.stopped ? "did not write" : "wrote", printable(output));
    }
    return {verdict, text + "\n", report::to_json(extent)};
}

}  // namespace lockstep::cli
