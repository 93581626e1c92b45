#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/evidence_files.hpp"
#include "cli/motion/commands.hpp"
#include "motion/language/words.hpp"
#include "report/motion/comparison_report.hpp"

namespace lockstep::cli {
namespace {

void refuse_options(const Options& options) {
    const auto refuse = [&](const std::string& what, const char* hint) {
        throw InputError::in_usage(what + " is not supported for .motion files", hint);
    };
    if (!equivalence::is_equivalence(options.relation)) {
        refuse("the refinement " + in_quotes(name_of(options.relation)),
               "leave out --by: each request has one output, so two models are the same or they are not");
    }
    if (!options.save_formula.empty()) {
        refuse("--save-formula", "a run tells them apart; --save-trace saves it");
    }
    if (options.limits.max_states || options.engine) {
        refuse(options.engine ? "--engine" : "--max-states", "Z3 compares them; --timeout limits the work");
    }
}

}  // namespace

Answer compare_motion(Context& context) {
    const Options& options = context.options;
    const std::array paths{options.model, options.other_model};
    refuse_options(options);
    if (!options.save_trace.empty()) {
        require_writable(options.save_trace, paths);
    }
    const std::array models{load_motion(context, paths[0]), load_motion(context, paths[1])};
    const motion::Comparison comparison = motion::compare(models[0], models[1], context.budget, context.diagnostics);
    context.show_warnings();

    report::MotionComparisonReport report{comparison, {&models.front(), &models.back()}};
    if (const std::optional<motion::Difference>& difference = comparison.difference) {
        const motion::Vector request{motion::nearest_double(difference->request), 0, 0};
        report.trace = labels_of(comparison.both, difference->run, difference->target, request);
        if (!options.save_trace.empty()) {
            write_file(options.save_trace, lts::spell_trace(report.trace));
        }
        for (std::size_t number = 0; number < models.size(); ++number) {
            if (const motion::Difference::Side& side = difference->sides[number]; side.target) {
                report.replays[number] =
                    replay_command(options, paths[number], labels_of(models[number], side.run, *side.target, request),
                                   std::nullopt, {});
            }
        }
    }
    return options.json ? Answer{comparison.verdict(), {}, report.json()}
                        : Answer{comparison.verdict(), report.text(context.console.style())};
}

}  // namespace lockstep::cli
