#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>

#include "base/text.hpp"
#include "cli/declare_commands.hpp"
#include "reference/reference.hpp"

namespace lockstep::reference {
namespace {

/// The words of each "a, b or c" that ends the help or stands before a semicolon in it. Brackets do not count.
std::vector<std::string> choices_in(std::string help) {
    for (std::size_t open = help.find(" ("); open != std::string::npos; open = help.find(" (")) {
        help.erase(open, help.find(')', open) - open + 1);
    }
    std::vector<std::string> choices;
    for (const auto clause : absl::StrSplit(help, ';')) {
        std::vector<std::string> words = absl::StrSplit(clause, ' ');
        if (words.size() < 3 || words[words.size() - 2] != "or") {
            continue;
        }
        choices.insert(choices.end(), {words.back(), words[words.size() - 3]});
        for (words.resize(words.size() - 3); !words.empty() && words.back().ends_with(','); words.pop_back()) {
            choices.push_back(words.back().substr(0, words.back().size() - 1));
        }
    }
    std::ranges::sort(choices);
    choices.erase(std::ranges::unique(choices).begin(), choices.end());
    return choices;
}

Option option_of(const CLI::Option& given) {
    Option option{.help = given.get_description(), .is_required = given.get_required()};
    if (given.get_positional()) {
        option.names = {given.get_name()};
        return option;
    }
    option.names = absl::StrSplit(given.get_name(false, true), ',');
    if (given.get_expected_max() > 0) {
        option.value = given.get_type_name();
    }
    if (!option.value.empty() && std::ranges::all_of(option.value, absl::ascii_isupper) && !option.takes_path() &&
        option.value != "TEXT") {
        option.choices = choices_in(option.help);
    }
    return option;
}

void add_options(const CLI::App& app, Command& command) {
    for (const CLI::Option* given : app.get_options()) {
        // A group has a copy of its command's flag for help.
        if (!given->get_group().empty() && (given != app.get_help_ptr() || !app.get_name().empty())) {
            (given->get_positional() ? command.positionals : command.options).push_back(option_of(*given));
        }
    }
    for (const CLI::App* group : app.get_subcommands([](const CLI::App* sub) { return sub->get_name().empty(); })) {
        add_options(*group, command);
    }
}

Command command_of(const CLI::App& app) {
    const std::string usage = CLI::Formatter().make_usage(&app, "");
    Command command{app.get_name(), app.get_description(), std::string(trimmed(usage.substr(usage.find(':') + 1)))};
    add_options(app, command);
    const std::vector<std::string> footer = absl::StrSplit(app.get_footer(), '\n');
    for (const std::string& line : footer) {
        if (line.starts_with("  ")) {
            command.examples.emplace_back(trimmed(line));
        }
    }
    return command;
}

}  // namespace

Program read_definitions() {
    cli::Options unused;
    CLI::App app;
    cli::declare_commands(app, unused);
    Program program{command_of(app), app.version()};
    for (const CLI::App* command : app.get_subcommands({})) {
        program.commands.push_back(command_of(*command));
    }
    return program;
}

}  // namespace lockstep::reference
