#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/budget.hpp"
#include "base/random.hpp"
#include "lts/system.hpp"

namespace lockstep::testing {

/// A model that plays the program's side of the adapter protocol. It sends outputs as soon as they are possible,
/// and where it has a choice it draws from the seed.
class ModelProgram {
  public:
    struct Listener {
        std::function<void(std::string_view)> reply;  // a line to send
        std::function<void(const lts::Label&)> step;  // a step taken
        std::function<void()> reset;
    };

    enum class Reception : std::uint8_t { accepted, not_enabled, unknown };

    ModelProgram(const lts::System& system, Budget& budget, std::uint64_t seed, Listener listener);

    /// Handles an input or a control line. One that is not accepted changes nothing.
    Reception receive(std::string_view line);

  private:
    void enter(lts::StateView state);
    bool take_any(const std::function<bool(lts::LabelId)>& wanted);
    void settle();
    Reception control(std::string_view line);

    const lts::System& system_;
    Budget& budget_;
    Listener listener_;
    Random random_;
    lts::Stepper stepper_;
    lts::Steps steps_;  // out of `state_`
    lts::State state_;
};

}  // namespace lockstep::testing
