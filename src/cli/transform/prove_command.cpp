#include <fmt/core.h>

#include <filesystem>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/editing/view_inputs.hpp"
#include "cli/transform/commands.hpp"
#include "cli/transform/file_names.hpp"
#include "report/transform/proof_report.hpp"
#include "transform/load.hpp"
#include "view/transform/transform_subject.hpp"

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

/// Without a stem the files are temporary.
std::unique_ptr<const report::Refutation> save_refutation(const report::ProofResult& result, const std::string& stem,
                                                          const transform::Transformation& transformation,
                                                          const Options& options) {
    auto refutation = refute(result, transformation, [&](std::size_t port, const std::string& text) {
        if (stem.empty()) {
            return write_temporary_file(".xmi", text);
        }
        std::string file = transformation.ports.size() == 1 ? stem + ".xmi" : fmt::format("{}.{}.xmi", stem, port + 1);
        write_file(file, text);
        return file;
    });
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
    const FileOverlay reads;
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
    require_writable_results({options.junit, options.html});
    std::optional<view::Origin> origin;
    if (!options.html.empty()) {
        origin.emplace(view_inputs(options)).add(reads.files_read());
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
    if (origin) {
        write_file(options.html, proof_page(*origin, contracts, report));
    }
    if (options.json) {
        return {report.verdict(), {}, report.json()};
    }
    return {report.verdict(), report.text(context.console.style())};
}

}  // namespace lockstep::cli
