#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/transform/commands.hpp"
#include "cli/transform/file_names.hpp"
#include "metamodel/files.hpp"
#include "report/transform/proof_report.hpp"
#include "transform/load.hpp"
#include "transform/ports.hpp"

namespace lockstep::cli {
namespace {

std::string transform_line(const Options& options, std::span<const std::string> inputs) {
    std::string line = fmt::format("{} transform {}", shell_word(options.program), shell_path(options.model));
    for (const std::string& input : inputs) {
        line += " " + shell_path(input);
    }
    for (const auto& [option, values] : {std::pair{"--metamodel", &options.metamodels},
                                         {"--contracts", &options.contracts},
                                         {"--formula", &options.formulas}}) {
        for (const std::string& value : *values) {
            line += fmt::format(" {} {}", option, values == &options.formulas ? shell_word(value) : shell_path(value));
        }
    }
    return line + " -o out/";
}

/// What is shown comes from the saved files, so that it is what a replay gives. Without a stem they are temporary.
std::unique_ptr<const report::Refutation> save_refutation(const report::ProofResult& result, const std::string& stem,
                                                          const transform::Transformation& transformation,
                                                          const Options& options) {
    auto refutation = std::make_unique<report::Refutation>();
    const transform::Inputs& found = *result.proof.counterexample;
    transform::Inputs inputs{metamodel::Model(transformation.metamodel)};
    Budget unlimited;  // a small model's evidence is given even after a limit
    Diagnostics diagnostics;
    for (std::size_t port = 0; port < found.ends.size(); ++port) {
        const std::string text = to_xmi(transform::input_of(found, port));
        std::string& file = refutation->files.emplace_back();
        if (stem.empty()) {
            file = write_temporary_file(".xmi", text);
        } else {
            file = found.ends.size() == 1 ? stem + ".xmi" : fmt::format("{}.{}.xmi", stem, port + 1);
            write_file(file, text);
        }
        read_xmi(file, inputs.model, diagnostics, unlimited);
        inputs.ends.push_back(inputs.model.size());
    }
    refutation->inputs = std::make_unique<const transform::Inputs>(std::move(inputs));
    refutation->run = std::make_unique<const transform::Run>(transformation, *refutation->inputs, unlimited);
    const std::vector<transform::Breach> first = breaches(*result.contract, *refutation->run, 1, unlimited);
    if (first.empty()) {
        throw std::logic_error("the saved counterexample does not break " + in_quotes(result.contract->name));
    }
    refutation->breach = first.front();
    refutation->explanation = explain(*result.contract, result.proof, *refutation->run, refutation->breach);
    refutation->picture = report::picture_of(*refutation->run, *result.contract, refutation->breach);
    refutation->replay = transform_line(options, refutation->files);
    if (!stem.empty()) {
        refutation->drawing = stem + ".dot";
        write_file(refutation->drawing, to_dot(refutation->picture));
    }
    return refutation;
}

void require_contract(const std::string& name, const transform::Contracts& contracts) {
    std::vector<std::string> names(contracts.contracts.size());
    std::ranges::transform(contracts.contracts, names.begin(), &transform::Contract::name);
    if (std::ranges::count(names, name) == 0) {
        throw InputError::in_usage("no contract is named " + in_quotes(name),
                                   suggestion(name, names, "the names are " + listed(names, "and")));
    }
}

}  // namespace

Answer prove_command(Context& context) {
    const Options& options = context.options;
    const transform::Transformation transformation =
        transform::load_transformation(options.model, options.metamodels, context.diagnostics);
    context.show_warnings();
    const transform::Contracts contracts =
        load_contracts(options.contracts, options.formulas, transformation, context.diagnostics);
    context.show_warnings();
    for (const std::string& name : options.expect_fail) {
        require_contract(name, contracts);
    }
    if (!options.counterexamples.empty()) {
        require_folder(options.counterexamples);
    }
    if (!options.junit.empty()) {
        require_writable(options.junit);
    }

    transform::ProofSettings settings;
    settings.effort = options.effort.value_or(settings.effort);
    report::ProofReport report{options.model, transformation, contracts.assumptions.size()};
    FileNames names;
    for (transform::Proof& proof : prove(transformation, contracts, settings, context.budget)) {
        const transform::Contract& contract = contracts.contracts[report.results.size()];
        const std::string stem = std::filesystem::path(options.counterexamples) / names.take(contract.name);
        report::ProofResult& result = report.results.emplace_back(report::ProofResult{
            &contract, std::move(proof), std::ranges::count(options.expect_fail, contract.name) > 0});
        if (result.proof.verdict == Verdict::fail) {
            result.refutation =
                save_refutation(result, options.counterexamples.empty() ? "" : stem, transformation, options);
        } else if (result.proof.is_vacuous) {
            context.diagnostics.warning(
                contract.location,
                fmt::format("no input meets the {} of {}",
                            contract.formula.kind == transform::Formula::Kind::every ? "precondition" : "assumptions",
                            in_quotes(contract.name)),
                "so the contract says nothing; the metamodel, an assumption or the rules exclude what it asks about");
        }
    }
    context.show_warnings();
    if (!options.junit.empty()) {
        write_file(options.junit, report.junit(context.budget.seconds()));
    }
    if (options.json) {
        return {report.verdict(), {}, report.json()};
    }
    return {report.verdict(), report.text(context.console.style())};
}

}  // namespace lockstep::cli
