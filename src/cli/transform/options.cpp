#include "cli/option_groups.hpp"
#include "cli/quantities.hpp"
#include "cli/transform/commands.hpp"

namespace lockstep::cli {
namespace {

void add_rules(CLI::App& command, Options& options) {
    command.add_option("RULES", options.model, "The transformation, as .dsltrans or .rules")->required()->type_name("");
}

void add_metamodels_and_formulas(CLI::App& command, Options& options) {
    add_repeated(command, "--metamodel", "FILE", options.metamodels,
                 "A metamodel in place of those that the rules name");
    add_repeated(command, "--formula", "TEXT", options.formulas, "A contract over the parts in the contract files");
}

void add_transform(CLI::App& app, Options& options) {
    CLI::App& command =
        add_command(app, options, "transform", transform_command, "Run a model transformation",
                    "  lockstep transform register.rules land.xmi -o register.xmi\n"
                    "  lockstep transform register.rules land.xmi --contracts register.contracts -o register.xmi");
    add_rules(command, options);
    command.add_option("INPUT", options.files, "An XMI model for each input of the rules")->required()->type_name("");
    command.add_option("-o,--output", options.output, "The file to write, or a folder for all outputs")
        ->required()
        ->type_name("FILE");
    add_repeated(command, "--contracts", "FILE", options.contracts, "Check these on the run");
    add_metamodels_and_formulas(command, options);
    command.add_option("--save-trace", options.save_trace, "Save the trace links, as a table")->type_name("FILE");
}

void add_prove(CLI::App& app, Options& options) {
    CLI::App& command =
        add_command(app, options, "prove", prove_command, "Decide a transformation's contracts for every input",
                    "  lockstep prove register.rules register.contracts --counterexamples out");
    add_rules(command, options);
    command.add_option("CONTRACTS", options.contracts, "As .syvolt or .contracts")->required()->type_name("");
    add_metamodels_and_formulas(command, options);
    command.add_option("--counterexamples", options.counterexamples, "Save an input that breaks each failed contract")
        ->type_name("DIR");
    add_reports(command, options);
    add_repeated(command, "--expect-fail", "NAME", options.expect_fail, "Pass this contract only if it fails");
    add_quantity(command, "--effort", "N", options.effort, parse_count, "The candidate inputs that a search may try");
    add_threads(command, options);
}

void add_convert(CLI::App& app, Options& options) {
    CLI::App& command =
        add_command(app, options, "convert", convert_command, "Write a metamodel, rules or contracts in another form",
                    "  lockstep convert Families.ecore -o families.metamodel\n"
                    "  lockstep convert F2P.dsltrans -o register.rules\n"
                    "  lockstep convert Names.syvolt F2P.dsltrans -o register.contracts");
    command.add_option("FILE", options.model, "What to convert")->required()->type_name("");
    command.add_option("RULES", options.other_model, "For contracts: their transformation")->type_name("");
    command.add_option("-o,--output", options.output, "The file to write")->required()->type_name("FILE");
    add_metamodels_and_formulas(command, options);
}

}  // namespace

void add_transformation_commands(CLI::App& app, Options& options) {
    add_transform(app, options);
    add_prove(app, options);
    add_convert(app, options);
}

}  // namespace lockstep::cli
