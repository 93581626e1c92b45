#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/engine_choice.hpp"
#include "cli/evidence_files.hpp"
#include "cli/html_option.hpp"
#include "cli/placement.hpp"
#include "logic/check.hpp"
#include "logic/implicit.hpp"
#include "notations/file_types.hpp"
#include "notations/idle_check.hpp"

namespace lockstep::cli {
namespace {

void expect_to_fail(const std::string& name, std::vector<logic::Property>& properties) {
    std::vector<std::string> others;
    for (logic::Property& property : properties) {
        if (property.name == name) {
            property.expected_to_fail = true;
        } else {
            others.push_back(property.name);
        }
    }
    if (others.size() == properties.size()) {
        throw InputError::in_usage("no property is named " + in_quotes(name),
                                   suggestion(name, others, "the names are " + listed(others, "and")));
    }
}

std::vector<logic::Property> properties_to_check(const notations::Model& model, Context& context) {
    const Options& options = context.options;
    std::vector<logic::Property> properties =
        notations::load_properties(model, options.property_files, options.properties, context.diagnostics);
    for (const std::string& name : options.expect_fail) {
        expect_to_fail(name, properties);
    }
    std::ranges::move(logic::implicit_properties(model.system->signature()), std::back_inserter(properties));
    notations::warn_of_idle_deadlock_check(model, properties, context.diagnostics);
    return properties;
}

logic::Findings findings_on(EngineChoice& choice, std::span<const logic::Property> properties, Context& context) {
    const lts::System& system = *choice.model.system;
    Placement placement(context, system, properties, logic::needs_graph_at_venue(system.signature(), properties));
    choice.request.venue = placement.venue();
    return placement.has_work()
               ? engines::check(choice.subject, properties, choice.request, context.budget, context.diagnostics)
               : logic::Findings();
}

Answer check_model(Context& context, view::ResultPage& page) {
    const Options& options = context.options;
    EngineChoice choice(context);
    const std::vector<logic::Property> properties = properties_to_check(choice.model, context);
    prepare_check_outputs(options);
    page.show(choice.as_written, context.warnings);

    const lts::System& semantics = *choice.model.semantics;
    const logic::Findings findings = findings_on(choice, properties, context);
    const report::CheckReport report{options.model, semantics, findings, hand_over(findings, semantics, options)};
    if (!options.junit.empty()) {
        write_file(options.junit, report.junit(context.budget.seconds()));
    }
    const std::size_t warnings_of_model = context.warnings.size();
    context.show_warnings();
    page.write_check(findings, semantics, options.relabelling, std::span(context.warnings).subspan(warnings_of_model));
    if (options.json) {
        return {findings.verdict(), {}, report.json()};
    }
    return {findings.verdict(), report.text(context.console.style())};
}

}  // namespace

Answer check_command(Context& context) {
    const Options& options = context.options;
    if (is_assistant()) {
        EngineChoice choice(context);
        findings_on(choice, properties_to_check(choice.model, context), context);
        return {};
    }
    std::vector<std::string> inputs = options.property_files;
    inputs.insert(inputs.begin(), options.model);
    return with_page(context, "check", inputs, check_model);
}

}  // namespace lockstep::cli
