#include <algorithm>
#include <filesystem>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/evidence_files.hpp"
#include "cli/motion/commands.hpp"
#include "report/motion/check_report.hpp"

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

void prepare_outputs(const Options& options) {
    if (!options.evidence.empty()) {
        require_folder(options.evidence);
    }
    std::vector<std::string> inputs = options.property_files;
    inputs.push_back(options.model);
    for (const std::string& path : {options.save_trace, options.junit, options.html}) {
        if (!path.empty()) {
            require_writable(path, inputs);
        }
    }
}

}  // namespace

Answer check_motion(Context& context) {
    const Options& options = context.options;
    const motion::Model model = load_motion(context, options.model);
    prepare_outputs(options);
    motion::Findings findings =
        motion::check(model, context.budget, !options.properties.empty() || !options.property_files.empty());
    for (const std::string& name : options.expect_fail) {
        expect_to_fail(name, model, findings);
    }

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
    const report::MotionCheckReport report{model, findings, group_violations(model, findings), replay};
    if (!options.junit.empty()) {
        write_file(options.junit, report.junit(context.budget.seconds()));
    }
    return options.json ? Answer{findings.verdict(), {}, report.json()}
                        : Answer{findings.verdict(), report.text(context.console.style())};
}

}  // namespace lockstep::cli
