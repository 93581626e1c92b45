#include "report/fields.hpp"

#include "report/check_report.hpp"

namespace lockstep::report {
namespace {

/// The variables whose values are not those in `before`; all of them if that is empty.
Json differences(std::span<const data::Value> before, std::span<const data::Value> after,
                 const lts::Signature& signature) {
    Json json;
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (before.empty() || before[i] != after[i]) {
            json.text(signature.variables[i].name, signature.variables[i].type->spell(after[i]));
        }
    }
    return json;
}

}  // namespace

std::vector<Json> to_json(std::span<const Diagnostic> diagnostics) {
    std::vector<Json> all;
    for (const Diagnostic& diagnostic : diagnostics) {
        Json& json = all.emplace_back();
        json.text("file", diagnostic.file);
        if (diagnostic.location) {
            const Position position = diagnostic.location.position();
            json.count("line", position.line).count("column", position.column);
        } else {
            json.null("line").null("column");
        }
        json.text("message", diagnostic.message).text("hint", diagnostic.hint);
    }
    return all;
}

Json to_json(const explore::Extent& extent) {
    Json json;
    json.count("states", extent.states).count("transitions", extent.transitions).flag("complete", extent.complete);
    if (extent.stopped) {
        json.text("reason", "stopped " + *extent.stopped);
    }
    return json;
}

Json to_json(const lts::Run& run, const lts::System& system, std::optional<std::size_t> loop) {
    const lts::Signature& signature = system.signature();
    std::vector<Json> steps;
    std::vector<data::Value> values = system.values(run.initial);
    for (const lts::Move& move : run.moves) {
        Json& step = steps.emplace_back();
        step.text("label", signature.labels[move.label].text);
        if (move.rule != lts::no_rule && signature.rules[move.rule].location) {
            step.count("line", signature.rules[move.rule].location.position().line);
        }
        std::vector<data::Value> after = system.values(move.target);
        step.object("changes", differences(values, after, signature));
        values = std::move(after);
    }
    Json json;
    const lts::Trace labels = lts::trace_of(run, signature.labels);
    json.texts("trace", std::span(labels).first(loop.value_or(labels.size())));
    loop ? json.texts("loop", std::span(labels).subspan(*loop)) : json.null("loop");
    json.objects("steps", std::move(steps));
    json.object("state", differences({}, values, signature));
    return json;
}

Json CheckReport::json() const {
    std::vector<Json> results;
    for (const logic::Result& result : findings.results) {
        const Handover& handover = handovers[results.size()];
        Json& json = results.emplace_back();
        json.text("name", result.property->name).text("property", result.property->text);
        json.text("verdict", name_of(result.verdict())).null("trace").null("loop");
        if (result.property->expected_to_fail) {
            json.flag("expected_to_fail", true);
        }
        if (result.run) {
            json.merge(to_json(*result.run, semantics, result.loop)).text("replay", handover.replay);
        }
        if (result.branches) {
            Json graph;
            graph.count("states", result.branches->states()).count("transitions", result.branches->transitions());
            handover.graph.empty() ? graph.null("file") : graph.text("file", handover.graph);
            json.object("graph", std::move(graph));
        }
        if (!result.reason.empty()) {
            json.text("reason", result.reason);
        }
    }
    Json json = to_json(findings.extent);
    json.objects("results", std::move(results));
    return json;
}

}  // namespace lockstep::report
