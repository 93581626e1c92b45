#include "report/transform/transform_report.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "report/transform/breach_report.hpp"

namespace lockstep::report {
namespace {

std::size_t count_of(std::span<const Judgement> judgements, Verdict verdict) {
    return std::ranges::count(judgements, verdict, &Judgement::verdict);
}

std::string evidence_of(const Judgement& judgement, std::string_view heading, const BreachReport& report) {
    constexpr std::size_t max_shown = 3;
    const std::span<const transform::Breach> all = judgement.breaches;
    std::string text = fmt::format("\n{}\n", heading);
    for (const transform::Breach& breach : all.first(std::min(all.size(), max_shown))) {
        text += report.text(*judgement.contract, breach);
    }
    if (all.size() > max_shown) {
        text += fmt::format("  It is broken in {}{}.\n", judgement.has_more ? "at least " : "",
                            counted(all.size() - max_shown + (judgement.has_more ? 1 : 0), "more place"));
    }
    return text;
}

std::vector<Json> judgements_json(std::span<const Judgement> judgements, const BreachReport& report) {
    std::vector<Json> all;
    for (const Judgement& judgement : judgements) {
        std::vector<Json> breaches;
        breaches.reserve(judgement.breaches.size());
        for (const transform::Breach& breach : judgement.breaches) {
            breaches.push_back(report.json(*judgement.contract, breach));
        }
        Json& json = all.emplace_back();
        json.text("name", judgement.contract->name).text("verdict", name_of(judgement.verdict));
        json.objects("breaches", std::move(breaches)).flag("more_breaches", judgement.has_more);
    }
    return all;
}

}  // namespace

Verdict TransformReport::verdict() const {
    return count_of(contracts, Verdict::fail) > 0 ? Verdict::fail : stopped ? Verdict::inconclusive : Verdict::pass;
}

std::string TransformReport::text(const Style& style) const {
    const BreachReport report(run);
    std::string text;
    for (const Judgement& judgement : contracts) {
        text += fmt::format("{}  {}\n", style.verdict(judgement.verdict), printable(judgement.contract->name));
    }
    for (const Judgement& judgement : assumptions) {
        if (judgement.verdict == Verdict::fail) {
            const std::string heading = fmt::format("The input does not meet {}, so no proof covers it:",
                                                    style.bold(printable(judgement.contract->name)));
            text += evidence_of(judgement, heading, report);
        }
    }
    for (const Judgement& judgement : contracts) {
        if (judgement.verdict == Verdict::fail) {
            text += evidence_of(judgement, style.bold(printable(judgement.contract->name)) + " is broken:", report);
        }
    }
    text += fmt::format("{}{}: ", text.empty() ? "" : "\n", style.verdict(verdict()));
    if (!contracts.empty()) {
        text +=
            fmt::format("{} of {} held; ", count_of(contracts, Verdict::pass), counted(contracts.size(), "contract"));
    }
    text +=
        fmt::format("{} on {}", counted(run.firing_count(), "firing"), counted(run.inputs().model.size(), "object"));
    for (const auto& [file, layer, saved] : outputs) {
        text += fmt::format("; wrote {} to {}", counted(saved.model.size(), "object"), printable(file));
        text += saved.left_out == 0 ? "" : fmt::format(" and left out {}", format_count(saved.left_out));
    }
    return text + (stopped ? "; stopped " + *stopped : "") + "\n";
}

Json TransformReport::json() const {
    const BreachReport report(run);
    std::vector<Json> files;
    for (const auto& [file, layer, saved] : outputs) {
        Json& json = files.emplace_back();
        json.text("file", file).text("layer", run.transformation().layers[layer].name);
        json.count("size", saved.model.size()).count("left_out", saved.left_out);
    }
    Json json;
    json.count("input_objects", run.inputs().model.size()).count("firings", run.firing_count());
    json.objects("outputs", std::move(files)).objects("results", judgements_json(contracts, report));
    json.objects("assumptions", judgements_json(assumptions, report));
    if (stopped) {
        json.text("reason", "stopped " + *stopped);
    }
    return json;
}

void write_traces(const transform::Run& run, std::span<const WrittenModel> outputs, OutputFile& file, Budget& budget) {
    const metamodel::Model& model = run.inputs().model;
    const InputPaths input_paths(run.inputs());
    std::vector<metamodel::Paths> output_paths;
    output_paths.reserve(outputs.size());
    for (const WrittenModel& output : outputs) {
        output_paths.emplace_back(output.saved.model);
    }
    Ticker tick(budget, "writing the traces");
    file.write("rule\tinput_file\tinput_path\tnumber\tclass\toutput_file\toutput_path\n");
    for (transform::ObjectId object = 0; object < run.size(); ++object) {
        std::vector<std::string> places;
        for (std::size_t i = 0; i < outputs.size(); ++i) {
            if (const transform::ObjectId saved = outputs[i].saved.numbers[object]; saved != transform::unbound) {
                places.push_back(fmt::format("{}\t{}", printable(outputs[i].file), output_paths[i].of(saved)));
            }
        }
        places.resize(std::max<std::size_t>(places.size(), 1), "\t");
        const transform::Firing firing = run.firing(run.maker_of(object));
        const transform::Rule& rule = rule_of(run.transformation(), firing.rule);
        std::vector<transform::ObjectId> sources;
        for (const transform::NodeId node : rule.match.nodes) {
            if (!rule.nodes[node].is_output && std::ranges::count(sources, firing.objects[node]) == 0) {
                sources.push_back(firing.objects[node]);
            }
        }
        for (const transform::ObjectId source : sources) {
            const Location origin = model.location_of(source);
            for (const std::string& place : places) {
                tick();
                file.write(fmt::format("{}\t{}\t{}\t{}\t{}\t{}\n", printable(rule.name),
                                       origin ? printable(origin.source->name()) : "", input_paths.of(source), object,
                                       model.metamodel().classes[run.class_of(object)].name, place));
            }
        }
    }
}

}  // namespace lockstep::report
