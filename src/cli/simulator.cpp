#include "cli/simulator.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "base/output_file.hpp"
#include "base/text.hpp"
#include "cli/prompt.hpp"
#include "lts/choices.hpp"
#include "report/text.hpp"

namespace lockstep::cli {
namespace {

std::optional<std::size_t> number_in(std::string_view text) {
    std::size_t number = 0;
    const auto [rest, problem] = std::from_chars(text.begin(), text.end(), number);
    return problem == std::errc() && rest == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

struct Simulator::Command {
    std::string_view name;
    std::string_view argument;
    std::string_view summary;
    void (Simulator::*run)(const Location& argument);
};

std::span<const Simulator::Command> Simulator::commands() {
    static constexpr std::array<Command, 10> all{{
        {"undo", "[N]", "take back the last choice, or N of them", &Simulator::undo},
        {"reset", "", "go back to the initial state", &Simulator::restart},
        {"state", "", "show the variables", &Simulator::state},
        {"print", "EXPR", "show the value of an expression", &Simulator::print},
        {"trace", "", "show the steps so far", &Simulator::trace},
        {"why", "[N]", "show the inference rules of the last step, or of step N", &Simulator::why},
        {"save", "FILE", "save them as a trace", &Simulator::save},
        {"load", "FILE", "start again and replay a trace", &Simulator::load},
        {"help", "", "show this", &Simulator::help},
        {"quit", "", "leave; so does Ctrl-D", &Simulator::quit},
    }};
    return all;
}

void Simulator::say(std::string_view text) {
    if (!context_.options.json) {
        context_.console.print(text);
    } else if (isatty(STDIN_FILENO) != 0) {
        context_.console.note(text);
    }
}

void Simulator::show_state() {
    say("State:\n" + report::describe_state(lts::last_sound(session_.run(), session_.system()), session_.system()));
}

void Simulator::show_steps(std::size_t first, std::optional<std::size_t> loop) {
    say(report::describe_steps(session_.run(), first, session_.system(), context_.console.style(), loop));
    for (std::size_t step = first; context_.options.derivations && step < session_.run().moves.size(); ++step) {
        show_derivation(step);
    }
    context_.show_warnings();
}

std::vector<std::string> Simulator::derivation(std::size_t step) const {
    const lts::Move& move = session_.run().moves[step];
    const lts::StateView source = session_.run().after(step);
    const lts::Alphabet& labels = model_.semantics->signature().labels;
    const std::string& shown = session_.system().signature().labels[move.label].text;
    for (const lts::Move& original : lts::Walker(*model_.semantics).moves(source)) {
        if (original.target == move.target &&
            lts::label_key(context_.options.relabelling.apply(labels[original.label]).text) == lts::label_key(shown)) {
            return model_.derivation(source, original.label, move.target);
        }
    }
    return {};
}

void Simulator::show_derivation(std::size_t step) {
    say(fmt::format("Derivation of step {}:\n", step + 1));
    for (const std::string& line : derivation(step)) {
        say("  " + line + "\n");
    }
}

void Simulator::show_choices() {
    say(report::describe_choices(session_.run().last(), session_.choices(), session_.system(),
                                 context_.console.style()));
}

std::vector<std::string> Simulator::choice_labels() const {
    std::vector<std::string> labels;
    for (const lts::Move& move : session_.choices()) {
        labels.push_back(session_.system().signature().labels[move.label].text);
    }
    return labels;
}

Diagnostic Simulator::refusal_of(const Location& label) const {
    const std::vector<std::string> allowed = choice_labels();
    const char* const stop =
        lts::has_failed(session_.system(), session_.run().last()) ? "it has had an error" : "it is in a deadlock";
    return InputError(label,
                      fmt::format("the model does not allow {} after {}", in_quotes(label.text()),
                                  counted(session_.run().moves.size(), "step")),
                      allowed.empty() ? stop : "it allows " + printable(listed(allowed, "or")))
        .diagnostics()
        .front();
}

std::optional<Diagnostic> Simulator::replay(const std::shared_ptr<const Source>& file) {
    const std::vector<Location> trace = lts::labels_in(file);
    const std::size_t followed = session_.load(trace, lts::choices_in(file));
    const bool as_written = followed == trace.size() && session_.run().moves.size() == followed;
    show_steps(0, as_written ? lts::loop_in(file) : std::nullopt);
    return followed < trace.size() ? std::optional(refusal_of(trace[followed])) : std::nullopt;
}

void Simulator::run_timers() {
    const std::size_t before = session_.run().moves.size();
    session_.run_timers();
    show_steps(before);
}

void Simulator::start() {
    session_.restart();
    show_steps(0);
}

std::optional<Diagnostic> Simulator::converse() {
    Prompt prompt(
        context_.budget, [this](std::string_view before) { return completions(before); }, context_.options.json);
    if (prompt.on_terminal()) {
        say("Type a choice's number or label; Tab completes. 'help' lists the commands.\n");
    }
    show_choices();
    while (!done_ && prompt.serve(context_.console, [this](const Location& line) { obey(line); })) {
        if (refused_ && !prompt.on_terminal()) {
            return refused_;
        }
        if (const auto refused = std::exchange(refused_, std::nullopt)) {
            context_.console.note({&*refused, 1});
        }
    }
    return std::nullopt;
}

/// A label of the model goes before a command of the same name, which is then written with a colon first.
void Simulator::obey(const Location& line) {
    const std::string_view text = line.text();
    const std::string_view word = text.substr(0, text.find_first_of(" \t"));
    const auto command = std::ranges::find(commands(), word.substr(word.starts_with(':') ? 1 : 0), &Command::name);
    if (command == commands().end() || lts::find_label(line, session_.system().signature().labels)) {
        step(line);
        return;
    }
    const Location argument{line.source, line.end - trimmed(text.substr(word.size())).size(), line.end};
    const bool optional = command->argument.starts_with('[');
    if (!optional && argument.text().empty() != command->argument.empty()) {
        throw InputError(line, fmt::format("'{}' takes {}", command->name,
                                           command->argument.empty() ? "no argument" : command->argument));
    }
    (this->*command->run)(argument);
}

void Simulator::step(const Location& line) {
    const std::vector<lts::Move>& choices = session_.choices();
    const lts::Alphabet& labels = session_.system().signature().labels;
    const std::size_t before = session_.run().moves.size();
    if (const auto number = number_in(line.text())) {
        if (*number < 1 || *number > choices.size()) {
            throw InputError(line, fmt::format("there is no choice {}", *number),
                             "the model offers " + counted(choices.size(), "choice"));
        }
        session_.choose(*number - 1);
    } else if (session_.knows(line)) {
        if (!session_.take(line)) {
            refused_ = refusal_of(line);
            return;
        }
    } else {
        std::vector<std::string> known = labels.texts();
        for (const Command& command : commands()) {
            known.emplace_back(command.name);
        }
        throw InputError(line, in_quotes(line.text()) + " is neither a label nor a command",
                         suggestion(line.text(), known, "'help' lists the commands"));
    }
    show_steps(before);
    show_choices();
}

std::optional<std::vector<std::string>> Simulator::completions(std::string_view before) const {
    if (before.starts_with("save") || before.starts_with("load")) {
        return std::nullopt;
    }
    std::vector<std::string> words;
    if (before.empty()) {
        for (const std::string& label : choice_labels()) {
            words.push_back(lts::spell_step(label));
        }
        for (const Command& command : commands()) {
            words.emplace_back(command.name);
        }
    } else {
        words = session_.names();
    }
    return words;
}

void Simulator::undo(const Location& argument) {
    const std::optional<std::size_t> count = argument.text().empty() ? 1 : number_in(argument.text());
    if (!count) {
        throw InputError(argument, "'undo' takes a number", "as in 'undo 3'");
    }
    for (std::size_t i = 0; i < *count && session_.undo(); ++i) {
    }
    const std::size_t steps = session_.run().moves.size();
    say(steps == 0 ? "Back at the initial state.\n" : fmt::format("Back after step {}.\n", steps));
    show_choices();
}

void Simulator::restart(const Location& /*argument*/) {
    start();
    show_choices();
}

void Simulator::state(const Location& /*argument*/) { show_state(); }

void Simulator::print(const Location& argument) { say(session_.evaluate(argument) + "\n"); }

void Simulator::trace(const Location& /*argument*/) { show_steps(0); }

void Simulator::why(const Location& argument) {
    const std::size_t steps = session_.run().moves.size();
    const std::size_t number = argument.text().empty() ? steps : number_in(argument.text()).value_or(0);
    if (!model_.derivation) {
        throw InputError(argument, "'why' is not supported for this notation", "it is for models with --language");
    }
    if (number < 1 || number > steps) {
        throw InputError(argument, "there is no such step", "the run has " + counted(steps, "step"));
    }
    show_derivation(number - 1);
}

void Simulator::save(const Location& argument) {
    const lts::Trace trace = lts::trace_of(session_.run(), session_.system().signature().labels);
    write_file(path_in(argument.text()), lts::spell_trace(trace));
    say(fmt::format("Saved {}.\n", counted(trace.size(), "step")));
}

void Simulator::load(const Location& argument) {
    refused_ = replay(Source::from_file(path_in(argument.text())));
    show_choices();
}

void Simulator::help(const Location& /*argument*/) {
    say(fmt::format("  {:16}{}\n", "NUMBER or LABEL", "take that step, and the outputs that must follow"));
    for (const Command& command : commands()) {
        say(fmt::format("  {:16}{}\n", fmt::format("{} {}", command.name, command.argument), command.summary));
    }
}

void Simulator::quit(const Location& /*argument*/) { done_ = true; }

}  // namespace lockstep::cli
