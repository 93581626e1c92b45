#include <algorithm>
#include <filesystem>
#include <future>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/editing/view_inputs.hpp"
#include "cli/evidence_files.hpp"
#include "cli/motion/commands.hpp"
#include "cli/replay.hpp"
#include "motion/check/rigid_pairs.hpp"
#include "report/motion/advice_report.hpp"
#include "report/motion/check_report.hpp"
#include "view/motion/motion_subject.hpp"

namespace lockstep::cli {
namespace {

/// A longer replay needs `--evidence` or `--save-trace`.
constexpr std::size_t longest_replay = 400;

void expect_to_fail(const std::string& name, const motion::Model& model, motion::Findings& findings) {
    std::vector<std::string> names;
    for (motion::Result& result : findings.results) {
        if (names.emplace_back(name_of(result, model)) != name) {
            continue;
        }
        if (!std::exchange(result.is_expected_to_fail, true) && result.verdict != Verdict::inconclusive) {
            result.verdict = result.verdict == Verdict::pass ? Verdict::fail : Verdict::pass;
        }
        return;
    }
    throw InputError::in_usage(
        "no property is named " + in_quotes(name),
        suggestion(name, names, "a pattern is named with its target, as in 'deadlock Table[Rotation]'"));
}

}  // namespace

Answer check_motion(Context& context) {
    const Options& options = context.options;
    const motion::Model model = load_motion(context, options.model);
    prepare_check_outputs(options);
    std::optional<view::Origin> origin;
    std::optional<view::Gauges> gauges;  // made first, so that a check that is cut short still has its page
    if (!options.html.empty()) {
        gauges.emplace(model, origin.emplace(view_inputs(options)), context.budget);
    }
    const bool only_own = !options.properties.empty() || !options.property_files.empty();
    std::future<motion::Idleness> idleness =
        std::async(options.limits.threads > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred,
                   [&] { return only_own ? motion::Idleness() : motion::find_idle(model, context.budget); });
    motion::Findings findings = motion::check(model, context.budget, only_own);
    for (const std::string& name : options.expect_fail) {
        expect_to_fail(name, model, findings);
    }

    const motion::Advice advice{.repairs = find_repairs(model, findings, context.budget), .idleness = idleness.get()};
    for (const Diagnostic& warning : report::warnings_of(model, advice.idleness)) {
        context.diagnostics.warning(warning.location, warning.message, warning.hint);
    }
    if (!only_own) {
        until_stopped([&] { motion::warn_of_rigid_pairs(model, context.budget, context.diagnostics); });
    }
    context.show_warnings();

    const auto replay = [&options, first = options.save_trace](const lts::Trace& inputs,
                                                               const std::string& name) mutable {
        const std::string text = lts::spell_trace(inputs);
        std::string saved;
        for (const std::string& path :
             {std::exchange(first, {}),
              options.evidence.empty() ? "" : (std::filesystem::path(options.evidence) / (name + ".trace")).string()}) {
            if (!path.empty()) {
                write_file(saved = path, text);
            }
        }
        return saved.empty() && text.size() > longest_replay
                   ? ""
                   : replay_command(options, options.model, inputs, std::nullopt, saved);
    };
    const report::MotionCheckReport report{
        model, findings, report::with_hints(group_violations(model, findings), model, advice), replay};
    if (gauges && origin) {
        write_file(options.html,
                   motion_page(*gauges, *origin, findings, report.violations, advice.idleness, context.budget));
    }
    if (!options.junit.empty()) {
        write_file(options.junit, report.junit(context.budget.seconds()));
    }
    return options.json ? Answer{findings.verdict(), {}, std::move(report.json().merge(report::to_json(model, advice)))}
                        : Answer{findings.verdict(), report.text(context.console.style())};
}

}  // namespace lockstep::cli
