#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "reference/reference.hpp"

namespace lockstep::reference {
namespace {

constexpr const char* description = R"(.SH DESCRIPTION
Lockstep checks, simulates and compares models of controllers, generates code from them, and tests programs against
them.
The end of a file's name tells its notation.
)";

constexpr const char* closing = R"(.SH EXIT STATUS
.TP
.B 0
pass
.TP
.B 1
fail: a property, a comparison or a test does not hold
.TP
.B 2
error: bad input or usage
.TP
.B 3
inconclusive: no verdict was reached, as when a limit or an interrupt came first
.SH SEE ALSO
The manual starts at
.I share/doc/lockstep/README.md
under the prefix where Lockstep is installed, and the examples are beside it.
)";

std::string roff(const std::string& text) {
    return "\\&" + absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"\n", " "}});
}

std::string entries(const std::vector<Option>& options) {
    std::string text;
    for (const Option& option : options) {
        text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}{}\n", roff(fmt::to_string(fmt::join(option.names, ", "))),
                            roff(option.value), roff(option.help), option.is_required ? " (required)" : "");
    }
    return text;
}

std::string examples(const Command& command) {
    std::string text;
    for (const std::string& example : command.examples) {
        text += fmt::format(".IP $ 2\n{}\n", roff(example));
    }
    return text.empty() ? text : ".PP\nFor example:\n.PD 0\n" + text + ".PD\n";
}

}  // namespace

std::string man_page(const Program& program) {
    std::string text = fmt::format(
        ".TH LOCKSTEP 1 \"\" \"{}\" \"User Commands\"\n.nh\n.ad l\n"
        ".SH NAME\nlockstep \\- verify and run models of controllers\n"
        ".SH SYNOPSIS\n.B lockstep\n.I COMMAND\n.RI [ OPTIONS ]\n.RI [ ARGUMENTS ]\n{}.SH OPTIONS\n{}.SH COMMANDS\n",
        program.version, description, entries(program.top.options));
    for (const Command& command : program.commands) {
        text += fmt::format(".SS lockstep {} {}\n{}\n{}{}{}", command.name, roff(command.usage), roff(command.summary),
                            entries(command.positionals), entries(command.options), examples(command));
    }
    return text + closing;
}

}  // namespace lockstep::reference
