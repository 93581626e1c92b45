#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/engine_choice.hpp"
#include "cli/placement.hpp"
#include "explore/search.hpp"
#include "logic/unused_rules.hpp"
#include "lts/graph_file.hpp"
#include "report/fields.hpp"
#include "report/text.hpp"

namespace lockstep::cli {
namespace {

engines::Census write_state_space(const lts::System& system, explore::Venue venue, Context& context) {
    explore::Search search(system, context.budget, {}, explore::Keep::graph, venue);
    const explore::Extent extent = search.extent(until_stopped([&] {
        search.finish();
        lts::write_graph(search.graph(), context.options.output, context.budget);
    }));
    logic::warn_of_unused_rules(search, context.diagnostics);
    return {extent};
}

}  // namespace

Answer explore_command(Context& context) {
    const std::string& output = context.options.output;
    EngineChoice choice(context);
    if (!output.empty()) {
        lts::require_graph_path(output);
    }
    Placement placement(context, *choice.model.system, {}, !output.empty());
    choice.request.venue = placement.venue();
    const auto [extent, engine] =
        output.empty() ? engines::count(choice.subject, choice.request, context.budget, context.diagnostics)
                       : write_state_space(*choice.model.system, placement.venue(), context);

    const Verdict verdict = extent.stopped ? Verdict::inconclusive : Verdict::pass;
    std::string text = report::describe(extent);
    if (extent.stopped) {
        text = fmt::format("{}: {}", context.console.style().verdict(verdict), text);
    }
    if (engine != Engine::explicit_) {
        text += context.console.style().faint(fmt::format("  ({})", name_of(engine)));
    }
    if (!output.empty()) {
        text += fmt::format("; {} {}", extent.stopped ? "did not write" : "wrote", printable(output));
    }
    report::Json json = report::to_json(extent);
    json.text("engine", name_of(engine));
    return {verdict, text + "\n", std::move(json)};
}

}  // namespace lockstep::cli
