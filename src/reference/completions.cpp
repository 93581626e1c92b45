#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "base/text.hpp"
#include "reference/reference.hpp"

namespace lockstep::reference {
namespace {

std::string spaced(const std::vector<std::string>& words) { return fmt::to_string(fmt::join(words, " ")); }

std::vector<std::string> option_names(const Command& command) {
    std::vector<std::string> names;
    for (const Option& option : command.options) {
        names.insert(names.end(), option.names.begin(), option.names.end());
    }
    return names;
}

/// Sets `options`, and after an option that takes a value also `takes` and `choices`.
std::string bash_case(const Command& command) {
    std::string text = fmt::format("        {})\n            options='{}'\n            case $previous in\n",
                                   command.name, spaced(option_names(command)));
    for (const Option& option : command.options) {
        if (!option.value.empty()) {
            text += fmt::format("                {}) takes={} choices='{}' ;;\n", fmt::join(option.names, " | "),
                                option.takes_path() ? option.value : "WORD", spaced(option.choices));
        }
    }
    return text + "            esac ;;\n";
}

std::string zsh_arguments(const Command& command) {
    std::string text;
    for (const Option& option : command.options) {
        const std::string help = absl::StrReplaceAll(option.help, {{"\\", "\\\\"}, {"[", "\\["}, {"]", "\\]"}});
        const std::string action = !option.choices.empty() ? fmt::format("({})", spaced(option.choices))
                                   : option.value == "DIR" ? "_files -/"
                                   : option.takes_path()   ? "_files"
                                                           : " ";
        const std::string value =
            option.value.empty() ? ""
                                 : fmt::format(":{}:{}", absl::StrReplaceAll(option.value, {{":", "\\:"}}), action);
        for (const std::string& name : option.names) {
            const char* const joint = !value.empty() && name.starts_with("--") ? "=" : "";
            text += fmt::format(" \\\n        {}", shell_word(fmt::format("*{}{}[{}]{}", name, joint, help, value)));
        }
    }
    return text;
}

std::string fish_word(const std::string& text) {
    return fmt::format("'{}'", absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "\\'"}}));
}

std::string fish_options(const Command& command, const std::string& condition) {
    std::string text;
    for (const Option& option : command.options) {
        text += fmt::format("complete -c lockstep -n {}", fish_word(condition));
        for (const std::string& name : option.names) {
            text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
        }
        text += option.value.empty() ? "" : option.takes_path() ? " -r" : " -x";
        text += option.choices.empty() ? "" : " -a " + fish_word(spaced(option.choices));
        text += fmt::format(" -d {}\n", fish_word(option.help));
    }
    return text;
}

}  // namespace

std::string bash_completion(const Program& program) {
    std::vector<std::string> first_words = option_names(program.top);
    std::string cases;
    for (const Command& command : program.commands) {
        first_words.push_back(command.name);
        cases += bash_case(command);
    }
    return fmt::format(R"sh(_lockstep() {{
    local word=$2 previous=$3 options='' takes='' choices=''
    # The shell splits --option=value into three words.
    [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
    case ${{COMP_WORDS[1]}} in
{}    esac
    if ((COMP_CWORD == 1)); then
        choices='{}'
    elif [[ -z $takes && $word == -* ]]; then
        choices=$options
    elif [[ $takes == DIR ]]; then
        compopt -o dirnames
    elif [[ $takes != WORD ]]; then
        compopt -o default
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}}
complete -F _lockstep lockstep
)sh",
                       cases, spaced(first_words));
}

std::string zsh_completion(const Program& program) {
    std::string commands;
    std::string cases;
    for (const Command& command : program.commands) {
        commands += fmt::format("    {}\n", shell_word(fmt::format("{}:{}", command.name, command.summary)));
        cases +=
            fmt::format("    {}) _arguments{} \\\n        '*:file:_files' ;;\n", command.name, zsh_arguments(command));
    }
    return fmt::format(R"sh(#compdef lockstep

local -a subcommands=(
{})
if ((CURRENT == 2)); then
    _describe command subcommands || _arguments{}
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)sh",
                       commands, zsh_arguments(program.top), cases);
}

std::string fish_completion(const Program& program) {
    std::string text = fish_options(program.top, "__fish_use_subcommand");
    for (const Command& command : program.commands) {
        text += fmt::format("complete -c lockstep -n __fish_use_subcommand -f -a {} -d {}\n{}", command.name,
                            fish_word(command.summary),
                            fish_options(command, fmt::format("contains -- {} (commandline -opc)[2]", command.name)));
    }
    return text;
}

}  // namespace lockstep::reference
