#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/budget.hpp"
#include "base/random.hpp"
#include "lts/clock.hpp"
#include "lts/system.hpp"

namespace lockstep::testing {

/// A model that plays the program's side of the adapter protocol. It sends outputs as soon as they are possible,
/// and where it has a choice it draws from the seed. Labels travel without their `?` or `!`, and one that has no
/// direction is an input.
///
/// Outputs and internal steps are its own steps. After each input it takes them until none is left to reach that it
/// has not taken since that input. So it leaves every cycle that can be left, and pauses in one that cannot.
/// Time passes only when it is told so.
class ModelProgram {
  public:
    struct Listener {
        std::function<void(std::string_view)> reply;  // a line to send
        std::function<void(const lts::Label&)> step;  // a step taken
        std::function<void()> reset;
    };

    enum class Reception : std::uint8_t { accepted, not_enabled, unknown };

    /// Throws `InputError` if a label would read as a control line.
    ModelProgram(const lts::System& system, Budget& budget, std::uint64_t seed, Listener listener);

    /// Handles an input or a control line. One that is not accepted changes nothing.
    Reception receive(std::string_view line);

  private:
    /// Whether to take step number `index` out of a state, which has this label.
    using Wanted = std::function<bool(const lts::State& state, std::size_t index, lts::LabelId label)>;

    bool is_own(lts::LabelId label) const;
    void enter(lts::StateView state);
    void take(std::size_t step);
    std::optional<std::size_t> draw(const Wanted& wanted);
    bool approach(const Wanted& wanted);
    void settle();
    void elapse(std::uint64_t milliseconds);
    Reception control(std::string_view line);

    const lts::System& system_;
    Budget& budget_;
    Listener listener_;
    Random random_;
    lts::Stepper stepper_;
    lts::Steps steps_;  // out of `state_`
    lts::State state_;
    lts::Walker walker_;
    std::unordered_map<std::string, std::vector<lts::LabelId>> inputs_;  // by the key of the line that sends them
    std::optional<lts::Clock> clock_;
    bool synced_ = false;  // whether a `#sync` has been answered since the last step
};

}  // namespace lockstep::testing
