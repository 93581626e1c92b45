#include <fmt/core.h>

#include "base/file_overlay.hpp"
#include "base/text.hpp"
#include "cli/motion/commands.hpp"
#include "generate/targets.hpp"
#include "motion/generate/targets.hpp"
#include "notations/file_types.hpp"

namespace lockstep::cli {
namespace {

Answer save(Context& context, const generate::Artifact& artifact) {
    const Options& options = context.options;
    for (const generate::Artifact::Omission& omission : artifact.omissions) {
        context.diagnostics.warning(omission.property->location,
                                    "the property " + in_quotes(omission.property->name) + " is left out",
                                    omission.reason);
    }
    const std::vector<std::string> paths = generate::save(artifact, options.output);

    Answer answer;
    report::Json respelled;
    for (const std::string& path : paths) {
        answer.text += printable(path) + "\n";
    }
    constexpr std::size_t most_shown = 20;
    const std::size_t count = artifact.restoration.renamed.size();
    for (std::size_t i = 0; const auto& [theirs, ours] : artifact.restoration.renamed) {
        if (i++ < most_shown) {
            answer.text += fmt::format("The label {} is spelled {}.\n", printable(ours), theirs);
        }
        respelled.text(ours, theirs);
    }
    if (count > most_shown) {
        answer.text += fmt::format("With --json it lists all {} that are respelled.\n", format_count(count));
    }
    answer.text +=
        fmt::format("\n{}: wrote {}\n", context.console.style().verdict(Verdict::pass), counted(paths.size(), "file"));
    answer.json.texts("files", paths).object("respelled", std::move(respelled));
    answer.json.texts("sources", FileOverlay::current()->files_read());
    return answer;
}

}  // namespace

Answer generate_command(Context& context) {
    const Options& options = context.options;
    const notations::Model model = context.load(options.model);
    const std::vector<logic::Property> properties = generate::with_implicit(
        model, notations::load_properties(model, options.property_files, options.properties, context.diagnostics));
    return save(context, generate::generate(model, options.model, properties, options.targets.front()));
}

Answer generate_motion(Context& context) {
    const Options& options = context.options;
    const generate::Target target = options.targets.front();
    motion::require_supported(target);
    return save(context, motion::artifact_for(load_motion(context, options.model), target));
}

}  // namespace lockstep::cli
