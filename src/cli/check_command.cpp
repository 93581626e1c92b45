#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "logic/check.hpp"
#include "notations/file_types.hpp"
#include "report/fields.hpp"
#include "report/text.hpp"

namespace lockstep::cli {
namespace {

/// A trace that would make a longer command than this is handed over in a file.
constexpr std::size_t longest_command = 4000;

/// The result whose run `--save-trace` saves: the first counterexample, or else the first witness.
const logic::Result* first_with_run(const logic::Findings& findings) {
    for (const Verdict verdict : {Verdict::fail, Verdict::pass}) {
        for (const logic::Result& result : findings.results) {
            if (result.run && result.verdict == verdict) {
                return &result;
            }
        }
    }
    return nullptr;
}

/// Where `--evidence` puts what belongs to property number `index`, without the extension.
std::string evidence_path(const Options& options, const logic::Property& property, std::size_t index) {
    return std::filesystem::path(options.evidence) /
           (property.location ? property.name : fmt::format("property-{}", index + 1));
}

/// Saves the runs as the options ask, and returns for each result the command that replays its run.
std::vector<std::string> save_runs(const logic::Findings& findings, const lts::Alphabet& labels,
                                   const Options& options) {
    std::vector<std::string> commands(findings.results.size());
    for (std::size_t i = 0; i < commands.size(); ++i) {
        const logic::Result& result = findings.results[i];
        if (!result.run) {
            continue;
        }
        const lts::Trace trace = lts::trace_of(*result.run, labels);
        std::string steps = trace.empty() ? "--steps ''" : "--steps";
        for (const std::string& label : trace) {
            steps += " " + shell_word(label);
        }
        const auto save = [&](const std::string& path) {
            write_file(path, lts::spell_trace(trace));
            steps = "--trace " + shell_path(path);
        };
        if (!options.evidence.empty()) {
            save(evidence_path(options, *result.property, i) + ".trace");
        }
        if (!options.save_trace.empty() && &result == first_with_run(findings)) {
            save(options.save_trace);
        }
        if (steps.size() > longest_command) {
            steps = "--trace " + shell_path(write_temporary_file(".trace", lts::spell_trace(trace)));
        }
        commands[i] = fmt::format("{} simulate {} {}", shell_word(options.program), shell_path(options.model), steps);
    }
    return commands;
}

}  // namespace

Answer check_command(Context& context) {
    const Options& options = context.options;
    const notations::Model model = context.load(options.model);
    const std::vector<logic::Property> properties =
        notations::load_properties(model, options.property_files, options.properties, context.diagnostics);
    if (!options.evidence.empty()) {
        require_folder(options.evidence);
    }
    if (!options.save_trace.empty()) {
        std::vector<std::string> inputs = options.property_files;
        inputs.push_back(options.model);
        require_writable(options.save_trace, inputs);
    }

    const lts::System& semantics = *model.semantics;
    const logic::Findings findings =
        logic::check(*model.system, semantics, properties, context.budget, context.diagnostics);
    const std::vector<std::string> commands = save_runs(findings, semantics.signature().labels, options);
    if (options.json) {
        return {findings.verdict(), {}, report::to_json(findings, semantics, commands)};
    }
    return {findings.verdict(), report::describe(findings, semantics, commands, context.console.style())};
}

}  // namespace lockstep::cli
