#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/file_overlay.hpp"
#include "base/text.hpp"
#include "cli/transform/commands.hpp"
#include "cli/transform/destinations.hpp"
#include "metamodel/files.hpp"
#include "report/transform/transform_report.hpp"
#include "transform/load.hpp"
#include "transform/ports.hpp"

namespace lockstep::cli {
namespace {

void require_port_metamodel(const transform::Transformation& transformation, const transform::Inputs& inputs,
                            metamodel::ObjectId first) {
    const metamodel::Metamodel& metamodel = *transformation.metamodel;
    const std::vector<metamodel::ClassId> admitted = input_classes(transformation, inputs.ends.size());
    for (metamodel::ObjectId object = first; object < inputs.model.size(); ++object) {
        if (const metamodel::ClassId type = inputs.model.class_of(object);
            !std::ranges::binary_search(admitted, type)) {
            const transform::Port& port = transformation.ports[inputs.ends.size()];
            throw InputError(inputs.model.location_of(object),
                             fmt::format("this is an object of {}, and the rules read a model of {}",
                                         in_quotes(metamodel.packages[metamodel.classes[type].package].name),
                                         in_quotes(metamodel.packages[port.packages.front()].name)),
                             object == first ? "give a model for each input, in the order in which the rules have them"
                                             : "no reference of that metamodel names its class");
        }
    }
}

transform::Inputs read_inputs(const transform::Transformation& transformation, Context& context) {
    const std::vector<std::string>& files = context.options.files;
    if (files.size() != transformation.ports.size()) {
        std::vector<std::string> names;
        names.reserve(transformation.ports.size());
        for (const transform::Port& port : transformation.ports) {
            names.push_back(in_quotes(port.name));
        }
        throw InputError::in_usage(
            fmt::format("the rules read {}, not {}", counted(names.size(), "input model"), files.size()),
            names.size() > 1 ? "give one each for " + listed(names, "and")
                             : "a metamodel follows --metamodel, and contracts follow --contracts");
    }
    transform::Inputs inputs{metamodel::Model(transformation.metamodel)};
    for (const std::string& file : files) {
        const auto first = static_cast<metamodel::ObjectId>(inputs.model.size());
        read_xmi(file, inputs.model, context.diagnostics, context.budget);
        require_port_metamodel(transformation, inputs, first);
        inputs.ends.push_back(static_cast<metamodel::ObjectId>(inputs.model.size()));
    }
    return inputs;
}

void require_writable_outputs(std::span<const Destination> outputs, const Options& options) {
    for (const Destination& output : outputs) {
        require_writable(output.file);
        if (!options.save_trace.empty() && plain_path(options.save_trace) == plain_path(output.file)) {
            throw InputError::in_file(options.save_trace, "the traces would replace the output", "choose another name");
        }
    }
    require_writable_results({options.save_trace});
}

/// All the files, or none if it is stopped.
void write_outputs(const report::TransformReport& report, Context& context) {
    std::deque<OutputFile> files;
    for (const report::WrittenModel& output : report.outputs) {
        OutputFile& file = files.emplace_back(output.file);
        write_xmi(output.saved.model, [&](std::string_view bytes) {
            context.budget.poll([&] { return "writing " + printable(output.file); });
            file.write(bytes);
        });
    }
    if (!context.options.save_trace.empty()) {
        write_traces(report.run, report.outputs, files.emplace_back(context.options.save_trace), context.budget);
    }
    for (OutputFile& file : files) {
        file.commit();
    }
}

std::vector<report::Judgement> unjudged(std::span<const transform::Contract> contracts) {
    std::vector<report::Judgement> all(contracts.size());
    std::ranges::transform(contracts, all.begin(), [](const auto& contract) { return report::Judgement{&contract}; });
    return all;
}

void judge_on_run(std::span<report::Judgement> judgements, const transform::Run& run, Budget& budget) {
    constexpr std::size_t limit = report::Judgement::max_breaches;
    for (report::Judgement& judgement : judgements) {
        judgement.breaches = breaches(*judgement.contract, run, limit + 1, budget);
        judgement.verdict = judgement.breaches.empty() ? Verdict::pass : Verdict::fail;
        judgement.has_more = judgement.breaches.size() > limit;
        judgement.breaches.resize(std::min(judgement.breaches.size(), limit));
    }
}

}  // namespace

Answer transform_command(Context& context) {
    const Options& options = context.options;
    const transform::Transformation transformation =
        transform::load_transformation(options.model, options.metamodels, context.diagnostics);
    context.show_warnings();
    const transform::Contracts contracts =
        options.contracts.empty() && options.formulas.empty()
            ? transform::Contracts()
            : load_contracts(options.contracts, options.formulas, transformation, context.diagnostics);
    const std::vector<Destination> outputs = destinations(transformation, options.output, context.diagnostics);
    context.show_warnings();
    const transform::Inputs inputs = read_inputs(transformation, context);
    require_writable_outputs(outputs, options);
    context.show_warnings();

    const transform::Run run(transformation, inputs, context.budget);
    warn_of_witnesses(run, context.diagnostics, context.budget);
    report::TransformReport report{run, {}, unjudged(contracts.assumptions), unjudged(contracts.contracts)};
    for (const auto& [layer, file] : outputs) {
        report.outputs.push_back({file, layer, save(run, layer, context.diagnostics, context.budget)});
        context.show_warnings();
    }
    write_outputs(report, context);
    report.stopped = until_stopped([&] {
        judge_on_run(report.assumptions, run, context.budget);
        judge_on_run(report.contracts, run, context.budget);
    });
    if (options.json) {
        return {report.verdict(), {}, report.json()};
    }
    return {report.verdict(), report.text(context.console.style())};
}

}  // namespace lockstep::cli
