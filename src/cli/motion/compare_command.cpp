#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/motion/commands.hpp"
#include "cli/replay.hpp"
#include "motion/language/words.hpp"
#include "report/motion/comparison_report.hpp"

namespace lockstep::cli {

Answer compare_motion(Context& context) {
    const Options& options = context.options;
    const std::array paths{options.model, options.other_model};
    const std::array models{load_motion(context, paths[0]), load_motion(context, paths[1])};
    require_writable_results({options.save_trace, options.junit});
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
    context.save_junit("compare with " + printable(paths[1]), comparison.verdict(),
                       [&](const report::Style& style) { return report.text(style); });
    return options.json ? Answer{comparison.verdict(), {}, report.json()}
                        : Answer{comparison.verdict(), report.text(context.console.style())};
}

}  // namespace lockstep::cli
