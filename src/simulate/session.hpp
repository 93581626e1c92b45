#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "base/source.hpp"
#include "data/scope.hpp"
#include "lts/pilot.hpp"
#include "lts/replay.hpp"
#include "lts/system.hpp"

namespace lockstep::simulate {

/// A run of a system that a user extends and takes back.
class Session {
  public:
    /// It warns where it chose for a machine, and where a machine does not come to rest.
    Session(const lts::System& system, Budget& budget, Diagnostics& diagnostics);

    const lts::System& system() const { return system_; }
    const lts::Run& run() const { return run_; }

    /// The steps that are possible now.
    const std::vector<lts::Move>& choices() const { return choices_; }

    /// Takes one of the choices, and then the steps that are forced.
    void choose(std::size_t choice);

    /// Whether the text is a label, or for a machine any `elapse(N)`.
    bool knows(const Location& label) const;

    /// Takes a step that it knows, and those that are forced. False, with none taken, if the system refuses it.
    bool take(const Location& label);

    /// Goes back to before the last choice. False at the start.
    bool undo();

    /// A machine also takes the forced steps that it starts with.
    void restart();

    /// Starts again and follows a trace, and returns how many of its labels the system allowed. If the trace leaves
    /// out steps, those after its last label are taken too. Throws `InputError` for an unknown label.
    std::size_t load(std::span<const Location> trace, std::span<const std::size_t> choices = {});

    /// Lets a machine's timers fire in order, until none runs or it has been in the same state before.
    void run_timers();

    /// Of a machine: its active basic states at the start and after each input, once it has come to rest.
    std::vector<std::vector<std::string>> configurations();

    /// The value that an expression has now. Throws `InputError`.
    std::string evaluate(const Location& expression) const;

    /// The names that an expression may use.
    std::vector<std::string> names() const { return scope_->names(); }

  private:
    /// Where a machine was before something that the user did.
    struct Turn {
        std::size_t steps = 0;
        std::optional<lts::Clock> clock;
        bool is_input = true;
    };

    void refresh();
    void clear();
    bool is_input(lts::LabelId label) const;
    std::size_t load_forced(std::span<const Location> trace);
    bool load_complete(std::span<const Location> trace, std::span<const std::size_t> given);
    std::size_t follow(std::span<const Location> trace);
    bool settle();
    void warn_of_choices(const std::vector<std::size_t>& steps);

    const lts::System& system_;
    Budget& budget_;
    Diagnostics& diagnostics_;
    lts::Walker walker_;
    std::shared_ptr<const data::Scope> scope_;
    lts::Run run_;
    std::vector<lts::Move> choices_;

    // For a machine
    std::optional<lts::Pilot> pilot_;
    std::optional<lts::Clock> clock_;
    std::vector<Turn> turns_;
};

}  // namespace lockstep::simulate
