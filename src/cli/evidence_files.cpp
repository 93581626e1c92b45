#include "cli/evidence_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/output_file.hpp"
#include "cli/replay.hpp"
#include "lts/choices.hpp"
#include "lts/graph_file.hpp"
#include "lts/pilot.hpp"

namespace lockstep::cli {
namespace {

/// The first result that has the evidence: a failed one if possible, and else one that does not hold.
const logic::Result* first_with(const logic::Findings& findings, bool (*has)(const logic::Result&)) {
    return &*std::ranges::min_element(findings.results, {}, [&](const logic::Result& result) {
        return !has(result) ? 3 : result.verdict() == Verdict::fail ? 0 : result.holds == false ? 1 : 2;
    });
}

/// Where `--evidence` puts what belongs to result `i`, without the extension.
std::string evidence_path(const logic::Findings& findings, std::size_t i, const Options& options) {
    const logic::Property& property = *findings.results[i].property;
    const auto is_namesake = [&](const logic::Result& other) { return other.property->name == property.name; };
    const bool has_name = property.location && std::ranges::count_if(findings.results, is_namesake) == 1;
    return std::filesystem::path(options.evidence) / (has_name ? property.name : fmt::format("property-{}", i + 1));
}

}  // namespace

void prepare_check_outputs(const Options& options) {
    if (!options.evidence.empty()) {
        require_folder(options.evidence);
    }
    if (!options.save_graph.empty()) {
        lts::require_graph_path(options.save_graph);
    }
    require_writable_results({options.save_trace, options.save_graph, options.junit, options.html});
}

std::vector<report::CheckReport::Handover> hand_over(const logic::Findings& findings, const lts::System& semantics,
                                                     const Options& options) {
    const logic::Result* const first_run =
        first_with(findings, [](const auto& result) { return result.run.has_value(); });
    const logic::Result* const first_graph =
        first_with(findings, [](const auto& result) { return result.branches != nullptr; });
    std::vector<report::CheckReport::Handover> handovers(findings.results.size());
    for (std::size_t i = 0; i < handovers.size(); ++i) {
        const logic::Result& result = findings.results[i];
        const auto paths = [&](const char* extension, const logic::Result* first, const std::string& for_first) {
            std::vector<std::string> all{
                options.evidence.empty() ? "" : evidence_path(findings, i, options) + extension,
                &result == first ? for_first : ""};
            std::erase(all, "");
            return all;
        };
        if (result.run) {
            const lts::Trace trace = lts::trace_of(*result.run, semantics.signature().labels);
            std::string choices;
            until_stopped(
                [&] { choices = lts::is_machine(semantics) ? lts::spell_choices(*result.run, semantics) : ""; });
            const std::string text = lts::spell_trace(trace, result.loop) + choices;
            std::string saved;
            for (const std::string& path : paths(".trace", first_run, options.save_trace)) {
                write_file(saved = path, text);
            }
            if (saved.empty() && !choices.empty() && (options.json || result.verdict() != Verdict::pass)) {
                saved = write_temporary_file(".trace", text);
            }
            handovers[i].replay = replay_command(options, options.model, trace, result.loop, saved) +
                                  as_options(settings_of(options)) + as_options(options.relabelling);
        }
        if (result.branches) {
            Budget unspent({.threads = options.limits.threads});
            for (const std::string& path : paths(".aut", first_graph, options.save_graph)) {
                require_writable(path);
                until_stopped([&] {
                    lts::write_graph(*result.branches, path, unspent);
                    handovers[i].graph = path;
                });
            }
        }
    }
    return handovers;
}

}  // namespace lockstep::cli
