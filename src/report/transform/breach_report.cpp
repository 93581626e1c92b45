#include "report/transform/breach_report.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "transform/engine/remarks.hpp"
#include "transform/text/print.hpp"

namespace lockstep::report {
namespace {

std::string file_and_line(const Location& location) {
    return location ? fmt::format(" ({}:{})", printable(location.source->name()), location.position().line) : "";
}

void add_file_and_line(const Location& location, Json& json) {
    if (location) {
        json.text("file", location.source->name()).count("line", location.position().line);
    } else {
        json.null("file").null("line");
    }
}

const transform::Rule& rule_that_made(const transform::Run& run, transform::ObjectId object) {
    return rule_of(run.transformation(), run.firing(run.maker_of(object)).rule);
}

}  // namespace

std::string BreachReport::origin(transform::ObjectId created) const {
    const transform::Rule& rule = rule_that_made(run_, created);
    std::vector<std::string> sources;
    for (const transform::NodeId node : rule.match.nodes) {
        if (!rule.nodes[node].is_output) {
            sources.push_back(describe(run_.inputs().model, run_.firing(run_.maker_of(created)).objects[node]));
        }
    }
    return fmt::format("created by {}{}{}", in_quotes(rule.name), sources.empty() ? "" : " from ",
                       sources.empty() ? "" : listed(sources, "and"));
}

std::string BreachReport::text(const transform::Contract& contract, const transform::Breach& breach) const {
    const metamodel::Model& model = run_.inputs().model;
    std::string lines;
    for (std::size_t node = 0; node < contract.nodes.size(); ++node) {
        if (const transform::ObjectId object = breach.objects[node]; object != transform::unbound) {
            lines += fmt::format(
                "  {} {} = {}\n", lines.empty() ? "With" : "    ", printable(contract.nodes[node].name),
                contract.nodes[node].is_output ? fmt::format("{}, {}", describe_created(run_, object), origin(object))
                                               : fmt::format("{} at {}{}", describe(model, object), paths_.of(object),
                                                             file_and_line(model.location_of(object))));
        }
    }
    return fmt::format("{}  {} {}{}:\n    {}\n", lines, lines.empty() ? "This" : "this",
                       breach.is_negated ? "holds, and should not" : "does not hold",
                       file_and_line(breach.failed->location),
                       printable(to_text(*breach.failed, contract.nodes, model.metamodel())));
}

Json BreachReport::json(const transform::Contract& contract, const transform::Breach& breach) const {
    const metamodel::Model& model = run_.inputs().model;
    std::vector<Json> objects;
    for (std::size_t node = 0; node < contract.nodes.size(); ++node) {
        const transform::ObjectId object = breach.objects[node];
        if (object == transform::unbound) {
            continue;
        }
        Json& json = objects.emplace_back();
        json.text("node", contract.nodes[node].name);
        if (contract.nodes[node].is_output) {
            json.text("side", "output").text("object", describe_created(run_, object)).count("number", object);
            json.text("rule", rule_that_made(run_, object).name);
        } else {
            json.text("side", "input").text("object", describe(model, object)).text("path", paths_.of(object));
            add_file_and_line(model.location_of(object), json);
        }
    }
    Json failed;
    failed.text("text", to_text(*breach.failed, contract.nodes, model.metamodel())).flag("negated", breach.is_negated);
    add_file_and_line(breach.failed->location, failed);
    Json json;
    json.objects("objects", std::move(objects)).object("condition", std::move(failed));
    return json;
}

}  // namespace lockstep::report
