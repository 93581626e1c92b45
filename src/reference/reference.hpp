#pragma once

#include <string>
#include <vector>

/// The man page and the shells' completions, which the build writes from the definitions of the command line.
namespace lockstep::reference {

struct Option {
    std::vector<std::string> names;  // with their dashes; for a positional, its one name
    std::string value;               // what it takes, such as FILE; empty for a flag or a positional
    std::string help;
    std::vector<std::string> choices;  // its values, if the help lists them
    bool is_required = false;

    bool takes_path() const { return value == "FILE" || value == "DIR" || value == "CMD"; }
};

struct Command {
    std::string name;
    std::string summary;
    std::string usage;
    std::vector<Option> positionals;
    std::vector<Option> options;
    std::vector<std::string> examples;
};

struct Program {
    Command top;
    std::string version;
    std::vector<Command> commands;
};

Program read_definitions();

std::string man_page(const Program& program);
std::string bash_completion(const Program& program);
std::string zsh_completion(const Program& program);
std::string fish_completion(const Program& program);

}  // namespace lockstep::reference
