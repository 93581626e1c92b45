#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/source.hpp"
#include "data/scope.hpp"
#include "lts/replay.hpp"
#include "lts/system.hpp"

namespace lockstep::simulate {

/// A run of a system that a user extends and takes back.
class Session {
  public:
    Session(const lts::System& system, Budget& budget);

    const lts::System& system() const { return system_; }
    const lts::Run& run() const { return run_; }

    /// The steps that are possible now.
    const std::vector<lts::Move>& choices() const { return choices_; }

    /// Takes one of the choices, and then the steps that are forced.
    void choose(std::size_t choice);

    /// Goes back to before the last choice. False at the start.
    bool undo();
    void restart();

    /// Starts again and follows a trace, and returns how many of its labels the system allowed. If the trace leaves
    /// out forced steps, those after its last label are taken too. Throws `InputError` for an unknown label.
    std::size_t load(std::span<const Location> trace);

    /// The value that an expression has now. Throws `InputError`.
    std::string evaluate(const Location& expression) const;

    /// The names that an expression may use.
    std::vector<std::string> names() const { return scope_.names(); }

  private:
    void refresh() { choices_ = walker_.moves(run_.last()); }

    const lts::System& system_;
    Budget& budget_;
    lts::Walker walker_;
    data::Scope scope_;
    lts::Run run_;
    std::vector<lts::Move> choices_;
};

}  // namespace lockstep::simulate
