#include "base/output_file.hpp"
#include "cli/evidence_files.hpp"
#include "cli/motion/commands.hpp"
#include "motion/language/read.hpp"
#include "motion/language/words.hpp"
#include "report/motion/comparison_report.hpp"

namespace lockstep::cli {

Answer compare_motion(Context& context) {
    const Options& options = context.options;
    const std::array paths{options.model, options.other_model};
    for (const std::string& path : paths) {
        if (!motion::is_motion_file(path)) {
            throw InputError::in_file(path, "a .motion file can only be compared with another .motion file",
                                      "its distances are real numbers, so it has no finite state space");
        }
    }
    if (!options.save_trace.empty()) {
        require_writable(options.save_trace, paths);
    }
    const std::array models{load_motion(context, paths[0]), load_motion(context, paths[1])};
    const motion::Comparison comparison = motion::compare(models[0], models[1], context.budget, context.diagnostics);
    context.show_warnings();

    report::MotionComparisonReport report{comparison, {&models.front(), &models.back()}};
    if (const std::optional<motion::Difference>& difference = comparison.difference) {
        const motion::Vector request{difference->request.get_d(), 0, 0};
        report.trace = labels_of(comparison.both, difference->run, difference->target, request);
        if (!options.save_trace.empty()) {
            write_file(options.save_trace, lts::spell_trace(report.trace));
        }
        for (std::size_t number = 0; number < models.size(); ++number) {
            if (const motion::Difference::Side& side = difference->sides[number]; side.target) {
                report.replays[number] = replay_command(
                    options, paths[number], labels_of(models[number], side.run, *side.target, request), std::nullopt, {});
            }
        }
    }
    return options.json ? Answer{comparison.verdict(), {}, report.json()}
                        : Answer{comparison.verdict(), report.text(context.console.style())};
}

}  // namespace lockstep::cli
