#include "cli/option_scopes.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "cli/file_arguments.hpp"
#include "motion/language/read.hpp"

namespace lockstep::cli {
namespace {

using OptionNames = std::initializer_list<std::string_view>;

/// Refuses the first of the names that is given. The message goes on after it.
void refuse_given(const Usage& usage, OptionNames names, std::string_view message, const char* hint,
                  const std::string& file = {}) {
    for (const std::string_view name : names) {
        if (usage.given.contains(name)) {
            throw InputError::in_file(file, fmt::format("{} {}", name, message), hint);
        }
    }
}

std::string unsupported_for(const std::string& path) {
    return fmt::format("is not supported for {} files", printable(std::filesystem::path(path).extension().string()));
}

void refuse_for_motion(const Usage& usage, const std::string& path) {
    const Options& options = usage.options;
    const std::string message = unsupported_for(path);
    const auto refuse = [&](OptionNames names, const char* hint) { refuse_given(usage, names, message, hint, path); };
    if (usage.command == "explore" || usage.command == "reduce") {
        throw InputError::in_file(path, fmt::format("'{}' {}", usage.command, message),
                                  "their readings are real numbers, so there is no finite state space; use check, "
                                  "compare or test");
    }
    refuse({"--semantics", "--set", "--range", "--run-timers", "--labels-only"}, "it is for state machines");
    refuse({"--language"}, "the notation is built in");
    refuse({"--rename", "--hide", "--keep", "--outputs"}, "their labels are fixed by the adapter protocol");
    refuse({"--loop"}, "give all labels to --steps");
    refuse({"--save-formula"}, "a run tells them apart; --save-trace saves it");
    if (usage.command == "check" || usage.command == "compare") {
        refuse({"--max-states", "--depth", "--no-slice", "--save-graph", "--checkpoint"},
               "all runs are decided at once, without a state space; --timeout limits that");
    }
    if (options.engine && options.engine != Engine::smt) {
        refuse({"--engine"}, "their readings are real numbers, which need the SMT solver; leave it out");
    }
    if (usage.command != "check") {
        refuse({"--html"}, "only check writes a page for them; --json writes a report");
    }
    if (!equivalence::is_equivalence(options.relation)) {
        throw InputError::in_file(path, fmt::format("the refinement '{}' {}", name_of(options.relation), message),
                                  "leave out --by: each request has one output, so two models are the same or they "
                                  "are not");
    }
}

void refuse_for_definition(const Usage& usage) {
    const std::set<std::string> harmless{"--json", "--timeout", "--max-memory", "--seed", "--threads"};
    for (const std::string& name : usage.given) {
        if (!harmless.contains(name)) {
            refuse_given(usage, {name}, unsupported_for(usage.options.model),
                         "it is for models; this file is only checked to be well formed", usage.options.model);
        }
    }
}

bool makes_random_choices(const Usage& usage) {
    const Options& options = usage.options;
    return usage.command == "test" || usage.command == "learn" || !options.intentions.empty() ||
           options.random_models || usage.command == (motion::is_motion_file(options.model) ? "crosscheck" : "run");
}

bool has_no_claims(generate::Target target) {
    using enum generate::Target;
    return target == c || target == cpp || target == poosl || target == aml || target == plantuml;
}

}  // namespace

void refuse_misplaced_options(const Usage& usage) {
    const Options& options = usage.options;
    for (const std::string& path : {options.model, options.other_model}) {
        if (motion::is_motion_file(path) && usage.command != "convert") {
            refuse_for_motion(usage, path);
        }
    }
    if (is_lone_definition(usage.command, options)) {
        refuse_for_definition(usage);
    }
    if (usage.command == "view" && is_about_rules(options)) {
        refuse_given(usage, {"--semantics", "--set", "--range", "--language"}, unsupported_for(options.model),
                     "it is for models", options.model);
    } else if (usage.command == "view") {
        refuse_given(usage, {"--metamodel", "--formula"}, unsupported_for(options.model), "it is for transformations",
                     options.model);
    }
    if (usage.command == "test" && options.model.empty()) {
        refuse_given(usage,
                     {"--semantics", "--set", "--range", "--language", "--rename", "--hide", "--keep", "--outputs"},
                     "needs a MODEL", "for a suite, give it when that is written");
    }
    if (usage.command == "compare" && options.relation != equivalence::Relation::ioco) {
        refuse_given(usage, {"--outputs"}, "needs --by ioco", "the other relations do not tell inputs from outputs");
    }
    if (options.semantics.size() != 2) {
        refuse_given(usage, {"--labels-only"}, "needs --semantics twice", "otherwise only labels are compared anyway");
    }
    if ((usage.command == "test" || usage.command == "learn") && !usage.given.contains("--sut") &&
        !usage.given.contains("--connect")) {
        throw InputError::in_usage("--sut or --connect is required", "name the program, as in --sut ./handler");
    }
}

std::vector<Diagnostic> idle_options(const Usage& usage) {
    const Options& options = usage.options;
    std::vector<Diagnostic> warnings;
    const auto warn = [&](std::string_view name, bool is_idle, const char* why) {
        if (is_idle && usage.given.contains(name)) {
            warnings.push_back({Severity::warning, {}, {}, fmt::format("{} has no effect here", name), why});
        }
    };
    warn("--seed", !makes_random_choices(usage), "no choice is made at random");
    warn("--threads", runs_rules(options) && options.limits.threads > 1, "the rules of a language run on one thread");
    warn("--silence-timeout", options.connection.sync, "with --sync the program says when it is silent");
    if (usage.command == "generate" && has_no_claims(options.targets.front()) &&
        !(options.properties.empty() && options.property_files.empty())) {
        warnings.push_back({.severity = Severity::warning,
                            .message = fmt::format("the target '{}' has no properties", name_of(options.targets[0])),
                            .hint = "'lockstep check' decides them, and --to smt2 writes them out"});
    }
    return warnings;
}

}  // namespace lockstep::cli
