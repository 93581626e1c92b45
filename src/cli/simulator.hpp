#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "cli/commands.hpp"
#include "simulate/session.hpp"

namespace lockstep::cli {

/// The dialogue of `simulate`.
class Simulator {
  public:
    Simulator(simulate::Session& session, const notations::Model& model, Context& context)
        : session_(session), model_(model), context_(context) {}

    /// Goes to the initial state, and shows the steps that a machine starts with.
    void start();

    /// Replays a trace and shows its steps. Returns the complaint if the model refuses one of them.
    std::optional<Diagnostic> replay(const std::shared_ptr<const Source>& file);

    /// Takes commands until `quit` or the end of the input. A mistake at a terminal is shown and passed over. In a
    /// script it ends the dialogue: a step that the model refuses is returned, and anything else is thrown.
    std::optional<Diagnostic> converse();

    void run_timers();
    void show_state();
    void show_choices();

    /// The inference rules that give a step of the run, for a model in a user's language.
    std::vector<std::string> derivation(std::size_t step) const;

  private:
    struct Command;
    static std::span<const Command> commands();

    void say(std::string_view text);
    void show_steps(std::size_t first, std::optional<std::size_t> loop = {});
    void show_derivation(std::size_t step);
    void obey(const Location& line);
    void step(const Location& line);
    Diagnostic refusal_of(const Location& label) const;
    std::vector<std::string> choice_labels() const;
    std::optional<std::vector<std::string>> completions(std::string_view before) const;

    void undo(const Location& argument);
    void restart(const Location& argument);
    void state(const Location& argument);
    void print(const Location& argument);
    void trace(const Location& argument);
    void why(const Location& argument);
    void save(const Location& argument);
    void load(const Location& argument);
    void help(const Location& argument);
    void quit(const Location& argument);

    simulate::Session& session_;
    const notations::Model& model_;
    Context& context_;
    std::optional<Diagnostic> refused_;
    bool done_ = false;
};

}  // namespace lockstep::cli
