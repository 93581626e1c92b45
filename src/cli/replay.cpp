#include "cli/replay.hpp"

#include <fmt/format.h>

#include "base/output_file.hpp"
#include "base/text.hpp"

namespace lockstep::cli {

std::string as_options(const lts::Relabelling& relabelling) {
    std::string text;
    for (const auto& [old_name, new_name] : relabelling.renamed) {
        text += " --rename " + shell_word(fmt::format("{}={}", old_name, new_name));
    }
    for (const auto& [option, names] :
         {std::pair{"--hide", &relabelling.hidden}, std::pair{"--keep", &relabelling.kept}}) {
        text +=
            names->empty() ? "" : fmt::format(" {} {}", option, shell_word(fmt::format("{}", fmt::join(*names, ","))));
    }
    return text;
}

std::string as_options(const notations::Settings& settings) {
    std::string text = settings.semantics ? " --semantics " + shell_word(*settings.semantics) : "";
    for (const auto& [option, values] :
         {std::pair{"--set", &settings.constants}, std::pair{"--range", &settings.ranges},
          std::pair{"--language", &settings.languages}}) {
        for (const std::string& value : *values) {
            text += fmt::format(" {} {}", option, shell_word(value));
        }
    }
    return text;
}

std::string trace_options(const lts::Trace& trace, std::optional<std::size_t> loop, std::string saved) {
    constexpr std::size_t longest_command = 4000;
    std::string steps = trace.empty() || loop == 0 ? "--steps ''" : "--steps";
    for (std::size_t i = 0; i < trace.size(); ++i) {
        steps += (i == loop ? " --loop " : " ") + shell_word(lts::spell_step(trace[i]));
    }
    if (saved.empty() && steps.size() > longest_command) {
        saved = write_temporary_file(".trace", lts::spell_trace(trace, loop));
    }
    return saved.empty() ? steps : "--trace " + shell_path(saved);
}

std::string replay_command(const Options& options, const std::string& model, const lts::Trace& trace,
                           std::optional<std::size_t> loop, std::string saved) {
    return fmt::format("{} simulate {} {}", shell_word(options.program), shell_path(model),
                       trace_options(trace, loop, std::move(saved)));
}

std::string connection_options(const Options& options) {
    const testing::Connection& given = options.connection;
    const testing::Connection usual;
    std::string text = given.command.empty() ? "" : " --sut " + shell_word(given.command);
    text += given.address.empty() ? "" : " --connect " + shell_word(given.address);
    text += given.sync ? " --sync" : "";
    for (const auto& [name, time] :
         {std::pair{"startup", &testing::Connection::startup}, std::pair{"answer", &testing::Connection::answer},
          std::pair{"silence", &testing::Connection::silence}}) {
        text += given.*time == usual.*time ? "" : fmt::format(" --{}-timeout {:g}", name, (given.*time).count());
    }
    for (const std::string& name : options.outputs) {
        text += " --outputs " + shell_word(name);
    }
    return text;
}

}  // namespace lockstep::cli
