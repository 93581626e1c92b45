#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <filesystem>
#include <map>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/transform/commands.hpp"
#include "metamodel/files.hpp"
#include "metamodel/text/text.hpp"
#include "notations/file_types.hpp"
#include "transform/load.hpp"
#include "transform/text/convert.hpp"

namespace lockstep::cli {
namespace {

std::string ending_of(const std::string& path) {
    return absl::AsciiStrToLower(std::filesystem::path(path).extension().string());
}

void require_convertible(const Options& options) {
    const std::map<std::string, std::string> counterparts{
        {".ecore", ".metamodel"}, {".metamodel", ".ecore"}, {".dsltrans", ".rules"}, {".syvolt", ".contracts"}};
    const std::string ending = ending_of(options.model);
    const auto found = counterparts.find(ending);
    if (found == counterparts.end()) {
        throw InputError::in_file(options.model, "this type of file cannot be converted",
                                  notations::is_model_file(options.model)
                                      ? "'lockstep generate' writes a model in another notation"
                                      : "give an .ecore, .metamodel, .dsltrans or .syvolt file");
    }
    if (!options.output.ends_with(found->second)) {
        throw InputError::in_usage(fmt::format("{} converts to {}", ending, found->second),
                                   "give -o a name that ends in " + found->second);
    }
    if (ending != ".syvolt" && !(options.other_model.empty() && options.formulas.empty())) {
        throw InputError::in_usage("a second file and --formula are only for a .syvolt file",
                                   "convert one file at a time");
    }
    if (ending == ".syvolt" && options.other_model.empty() && options.metamodels.empty()) {
        throw InputError::in_usage("contracts need their metamodels",
                                   "name the rules after the file, or give --metamodel");
    }
}

std::string converted_contracts(const Options& options, Diagnostics& diagnostics) {
    if (options.other_model.empty()) {
        return transform::convert_contracts(options.model, options.formulas,
                                            *metamodel::load_metamodel(options.metamodels, diagnostics), diagnostics);
    }
    const auto rules = transform::load_transformation(options.other_model, options.metamodels, diagnostics);
    transform::load_contracts({&options.model, 1}, options.formulas, rules, diagnostics);
    return transform::convert_contracts(options.model, options.formulas, *rules.metamodel, diagnostics);
}

std::string converted(const Options& options, Diagnostics& diagnostics) {
    const std::string ending = ending_of(options.model);
    if (ending == ".dsltrans") {
        return transform::convert_rules(options.model, options.metamodels, options.output, diagnostics);
    }
    if (ending == ".syvolt") {
        return converted_contracts(options, diagnostics);
    }
    std::vector<std::string> paths{options.model};
    paths.insert(paths.end(), options.metamodels.begin(), options.metamodels.end());
    const auto loaded = metamodel::load_metamodel(paths, diagnostics);
    return ending == ".ecore" ? metamodel::to_text(*loaded) : metamodel::to_ecore(*loaded);
}

}  // namespace

Answer convert_command(Context& context) {
    const Options& options = context.options;
    require_convertible(options);
    const std::string text = converted(options, context.diagnostics);
    context.show_warnings();
    require_writable(options.output);
    write_file(options.output, text);
    Answer answer{.text = fmt::format("wrote {}\n", printable(options.output))};
    answer.json.texts("files", {&options.output, 1});
    return answer;
}

}  // namespace lockstep::cli
