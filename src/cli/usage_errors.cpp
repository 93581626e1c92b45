#include "cli/usage_errors.hpp"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "base/text.hpp"

namespace lockstep::cli {
namespace {

/// The commands that offer the option, or all for an empty name.
std::vector<std::string> commands_with(const CLI::App& app, const std::string& option) {
    std::vector<std::string> names;
    for (const CLI::App* command : app.get_subcommands({})) {
        if (option.empty() || command->get_option_no_throw(option) != nullptr) {
            names.push_back(command->get_name());
        }
    }
    return names;
}

InputError unknown_option(const CLI::App& app, const CLI::App& command, const std::string& word,
                          const std::string& hint) {
    const std::string name = word.substr(0, word.find('='));
    if (command.get_option_no_throw(name) != nullptr && &command != &app) {
        return InputError::in_usage(name + " stands before the command", "options follow the command");
    }
    if (const std::vector<std::string> others = commands_with(app, name); !others.empty() && &command != &app) {
        return InputError::in_usage(fmt::format("{} is not supported by '{}'", name, command.get_name()),
                                    fmt::format("it is for {}; {}", listed(others, "and"), hint));
    }
    std::vector<std::string> known;
    for (const CLI::Option* option : command.get_options()) {
        known.push_back(option->get_name());
    }
    return InputError::in_usage("unknown option " + in_quotes(word), suggestion(name, known, hint));
}

/// CLI11 only says that something was left over. This names the first such word, and what it may have meant.
InputError unexpected_word(const CLI::App& app, const CLI::App& command, const std::string& word,
                           const std::string& hint) {
    if (word.starts_with('-')) {
        return unknown_option(app, command, word, hint);
    }
    if (&command != &app) {
        return InputError::in_usage("unexpected argument " + in_quotes(word), hint);
    }
    return InputError::in_usage("unknown command " + in_quotes(word),
                                suggestion(word, commands_with(app, {}), "'lockstep --help' lists the commands"));
}

/// CLI11 starts most messages with the option's name.
InputError reworded(const CLI::App& command, const CLI::ParseError& error, const std::string& hint) {
    const std::string text = absl::StrReplaceAll(printable(error.what()), {{"Could not convert: ", ""}});
    const std::string name = text.substr(0, text.find_first_of(": "));
    const CLI::Option* const option = command.get_option_no_throw(name);
    if (option == nullptr) {
        return InputError::in_usage(text, hint);
    }
    const std::string help = fmt::format(
        "{}: {}", option->nonpositional() ? name + " " + option->get_type_name() : name, option->get_description());
    const std::string kind = error.get_name();
    if (kind == "ExcludesError" || kind == "RequiresError") {
        return InputError::in_usage(
            absl::StrReplaceAll(text, {{" excludes ", " does not go with "}, {" requires ", " needs "}}), hint);
    }
    if (kind == "ArgumentMismatch") {
        const bool is_repeated = option->count() > 1 && text.find("At Most") != std::string::npos;
        return InputError::in_usage(name + (is_repeated                       ? " is given more than once"
                                            : option->get_expected_max() == 0 ? " takes no value"
                                                                              : " needs a value"),
                                    help);
    }
    if (kind == "ConversionError" && !option->results().empty()) {
        return InputError::in_usage(fmt::format("{} cannot be {}", name, in_quotes(option->results().back())), help);
    }
    return InputError::in_usage(absl::StrReplaceAll(text, {{name + ": ", name + " "}}), help);
}

}  // namespace

InputError usage_error(const CLI::App& app, const CLI::ParseError& error) {
    const CLI::App& command = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
    const std::string hint = fmt::format("see 'lockstep {}--help'", &command == &app ? "" : command.get_name() + " ");
    if (const std::vector<std::string> extra = app.remaining(true); !extra.empty()) {
        return unexpected_word(app, command, extra.front(), hint);
    }
    return &command == &app ? InputError::in_usage("a command is required", hint) : reworded(command, error, hint);
}

}  // namespace lockstep::cli
