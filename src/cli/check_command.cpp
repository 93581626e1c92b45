#include <absl/strings/match.h>
#include <fmt/core.h>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/engine_choice.hpp"
#include "cli/evidence_files.hpp"
#include "cli/html_option.hpp"
#include "logic/implicit.hpp"
#include "notations/custom/language.hpp"
#include "notations/file_types.hpp"
#include "notations/machine/chart.hpp"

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

/// An input that sets a variable, or is only collected, always changes something.
void warn_of_idle_deadlock_check(const notations::Model& model, std::span<const logic::Property> properties,
                                 Diagnostics& diagnostics) {
    if (!model.chart || !model.system->signature().traits.ignores_inputs ||
        std::ranges::count(properties, logic::Property::Kind::no_deadlock, &logic::Property::kind) == 0) {
        return;
    }
    const auto cause = std::ranges::find_if(model.chart->events, [&](const machine::Event& event) {
        return event.sets || (event.role == machine::Event::Role::input && model.chart->semantics.several_inputs);
    });
    const auto asks_more = [](const logic::Property& property) { return property.kind == logic::Property::Kind::ctl; };
    if (cause != model.chart->events.end() && std::ranges::none_of(properties, asks_more)) {
        diagnostics.warning(cause->location, "'no deadlock' cannot fail, since this input always changes the state",
                            "to rule out a trap, add a property such as 'recoverable Idle'");
    }
}

Answer check_language(Context& context) {
    const Options& options = context.options;
    if (!options.property_files.empty() || !options.properties.empty() || !options.languages.empty()) {
        throw InputError::in_file(options.model, "this is a language, and no model",
                                  "to check a model in it, give the model, and this file after --language");
    }
    if (!options.html.empty()) {
        throw InputError::in_file(options.model, "--html is not supported for a language", "give a model in it");
    }
    const auto language = custom::read_language_or_library(Source::from_file(options.model), context.diagnostics);
    context.show_warnings();
    return {.text = fmt::format("{}: {} is well formed{}\n", context.console.style().verdict(Verdict::pass),
                                printable(options.model), language ? "" : ", as a part of other languages")};
}

Answer check_model(Context& context, view::ResultPage& page) {
    const Options& options = context.options;
    const EngineChoice choice(context);
    const notations::Model& model = choice.model;
    std::vector<logic::Property> properties =
        notations::load_properties(model, options.property_files, options.properties, context.diagnostics);
    for (const std::string& name : options.expect_fail) {
        expect_to_fail(name, properties);
    }
    std::ranges::move(logic::implicit_properties(model.system->signature()), std::back_inserter(properties));
    warn_of_idle_deadlock_check(model, properties, context.diagnostics);
    prepare_check_outputs(options);
    page.show(choice.as_written, context.warnings);

    const lts::System& semantics = *model.semantics;
    const logic::Findings findings =
        engines::check(choice.subject, properties, choice.request, context.budget, context.diagnostics);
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
    if (absl::EndsWithIgnoreCase(options.model, ".lang")) {
        return check_language(context);
    }
    std::vector<std::string> inputs = options.property_files;
    inputs.insert(inputs.begin(), options.model);
    return with_page(context, "check", inputs, check_model);
}

}  // namespace lockstep::cli
