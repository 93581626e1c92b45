#include "report/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "lts/pilot.hpp"
#include "report/check_report.hpp"

namespace lockstep::report {
namespace {

/// The values that are not those in `before`; all of them if that is empty.
Json differences(const lts::Picture& before, const lts::Picture& after) {
    Json json;
    for (std::size_t i = 0; i < after.values.size(); ++i) {
        if (before.values.empty() || before.values[i] != after.values[i]) {
            json.text(after.values[i].first, after.values[i].second);
        }
    }
    return json;
}

void add_origin(const logic::Result& result, Json& json) {
    json.text("engine", name_of(result.engine));
    if (!result.method.empty()) {
        json.text("method", result.method);
    }
    if (result.depth) {
        json.count("depth", *result.depth);
    }
    if (const logic::Dropped* dropped = result.dropped.get()) {
        Json slice;
        slice.texts("dropped_variables", dropped->variables).texts("dropped_actions", dropped->actions);
        slice.count("bits", dropped->bits).count("kept_bits", dropped->kept_bits);
        json.object("slice", std::move(slice));
    }
}

/// With the `model`'s file, a step whose rule is in another names that.
Json run_json(const lts::Run& run, const lts::System& system, std::optional<std::size_t> loop, std::string_view model) {
    const lts::Signature& signature = system.signature();
    std::vector<Json> steps;
    lts::Picture picture = system.picture(run.initial);
    for (const lts::Move& move : run.moves) {
        Json& step = steps.emplace_back();
        step.text("label", signature.labels[move.label].text);
        if (move.rule != lts::no_rule && signature.rules[move.rule].location) {
            const Location& rule = signature.rules[move.rule].location;
            step.count("line", rule.position().line);
            if (!model.empty() && rule.source->name() != model) {
                step.text("file", rule.source->name());
            }
        }
        if (!lts::has_failed(system, move.target)) {
            lts::Picture after = system.picture(move.target);
            step.object("changes", differences(picture, after));
            picture = std::move(after);
            continue;
        }
        step.object("changes", {});
        if (const std::optional<Diagnostic> fault = system.fault(run.after(steps.size() - 1), move.label)) {
            step.object("diagnostic", std::move(report::to_json({&*fault, 1}).front()));
        }
    }
    Json json;
    const lts::Trace labels = lts::trace_of(run, signature.labels);
    json.texts("trace", std::span(labels).first(loop.value_or(labels.size())));
    loop ? json.texts("loop", std::span(labels).subspan(*loop)) : json.null("loop");
    json.objects("steps", std::move(steps));
    json.object("state", differences({}, picture));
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

std::string undecided(std::string_view name, std::string_view why) {
    return fmt::format("{} is undecided{}{}", in_quotes(name), why.empty() ? "" : ": ", why);
}

Json to_json(const explore::Extent& extent) {
    Json json;
    extent.states ? json.count("states", *extent.states) : json.null("states");
    extent.transitions ? json.count("transitions", *extent.transitions) : json.null("transitions");
    json.flag("complete", extent.complete);
    if (extent.stopped) {
        json.text("reason", "stopped " + *extent.stopped);
    }
    return json;
}

Json to_json(const lts::Run& run, const lts::System& system, std::optional<std::size_t> loop) {
    return run_json(run, system, loop, {});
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
            json.merge(run_json(*result.run, semantics, result.loop, model)).text("replay", handover.replay);
        }
        if (result.is_branching) {
            json.flag("branching", true);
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
        add_origin(result, json);
    }
    Json json = to_json(findings.extent);
    if (!findings.extent.stopped && findings.verdict() == Verdict::inconclusive) {
        const logic::Result& open =
            *std::ranges::find(findings.results, Verdict::inconclusive, &logic::Result::verdict);
        json.text("reason", undecided(open.property->name, open.reason));
    }
    json.objects("results", std::move(results));
    return json;
}

}  // namespace lockstep::report
