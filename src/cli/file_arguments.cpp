#include "cli/file_arguments.hpp"

#include <absl/strings/match.h>

#include <filesystem>

#include "base/file_overlay.hpp"
#include "base/text.hpp"
#include "editing/companion.hpp"
#include "notations/file_kinds.hpp"

namespace lockstep::cli {
namespace {

using notations::FileKind;
using notations::refuse_other_kinds;

void refuse_others_among(std::span<const std::string> paths, std::initializer_list<FileKind> wanted) {
    for (const std::string& path : paths) {
        refuse_other_kinds(path, wanted);
    }
}

/// A user's language may claim any ending, so with one it is for the loader to judge.
void require_model_name(const std::string& path, const Options& options) {
    if (path.empty() || !options.languages.empty()) {
        return;
    }
    refuse_other_kinds(path, {FileKind::model});
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
        throw InputError::in_file(path, "this is a folder, not a model", "name a file in it");
    }
    if (const std::string language = notations::kind_of_file(path) ? "" : editing::language_for(path, {});
        !language.empty()) {
        throw InputError::in_file(path, "this notation is not built in",
                                  "give --language " + printable(shell_path(std::filesystem::proximate(language))));
    }
}

void require_fitting_arguments(std::string_view command, const Options& options) {
    if (command == "transform" || command == "prove") {
        refuse_other_kinds(options.model, {FileKind::rules});
        refuse_others_among(options.files, {FileKind::instance, FileKind::metamodel});
    } else if (command == "convert") {
        refuse_other_kinds(options.other_model, {FileKind::rules});
    } else if (command == "view" && is_about_rules(options)) {
        refuse_others_among(options.files, {FileKind::contracts});
    } else if (command != "fmt" && !is_lone_definition(command, options)) {
        require_model_name(options.model, options);
        require_model_name(options.other_model, options);
        refuse_others_among(options.files, {FileKind::properties});
    }
}

void require_distinct_results(const Options& options) {
    std::set<std::string> taken;
    for (const std::string& path :
         {options.output, options.save_trace, options.save_graph, options.save_formula, options.junit, options.html}) {
        std::error_code ignored;
        if (!path.empty() && !taken.insert(plain_path(path)).second && !std::filesystem::is_other(path, ignored)) {
            throw InputError::in_file(path, "two results would be written to this file", "choose another name for one");
        }
    }
}

}  // namespace

bool is_about_rules(const Options& options) { return notations::kind_of_file(options.model) == FileKind::rules; }

bool is_lone_definition(std::string_view command, const Options& options) {
    const std::optional<FileKind> kind = notations::kind_of_file(options.model);
    return command == "check" && options.property_files.empty() && options.properties.empty() &&
           options.languages.empty() &&
           (kind == FileKind::language || kind == FileKind::rules || kind == FileKind::metamodel);
}

void require_fitting_files(std::string_view command, const Options& options) {
    require_fitting_arguments(command, options);
    refuse_others_among(options.languages, {FileKind::language});
    refuse_others_among(options.property_files, {FileKind::properties});
    refuse_others_among(options.contracts, {FileKind::contracts});
    refuse_others_among(options.metamodels, {FileKind::metamodel, FileKind::instance});
    refuse_other_kinds(options.intentions, {FileKind::intentions});
    refuse_other_kinds(options.suite, {FileKind::suite});
    refuse_other_kinds(options.trace, {FileKind::trace});
    refuse_other_kinds(options.inputs, {FileKind::trace});
    require_distinct_results(options);
    // So that a model which follows `--html` by mistake is not replaced.
    if (const std::string& page = options.html;
        !page.empty() && !absl::EndsWithIgnoreCase(page, ".html") && !absl::EndsWithIgnoreCase(page, ".htm")) {
        throw InputError::in_usage("--html needs a name that ends in .html or .htm, not " + in_quotes(page),
                                   "name the page after it, as in '--html report.html'");
    }
}

}  // namespace lockstep::cli
