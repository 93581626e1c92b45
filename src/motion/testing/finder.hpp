#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "motion/solver/explorer.hpp"
#include "motion/testing/groups.hpp"
#include "motion/testing/rounding.hpp"

namespace lockstep::motion {

/// A condition on a step.
using Wish = std::function<Formula(Moment&)>;

/// Which restrictions of a group are active.
using State = std::vector<bool>;

/// Finds readings for tests: short decimals that meet the assumptions, and leave a program in doubles no doubt.
class Finder {
  public:
    enum class Outcome : std::uint8_t { found, impossible, too_narrow, undecided };

    struct Found {
        Outcome outcome = Outcome::impossible;
        Readings readings;
        State before;

        explicit operator bool() const { return outcome == Outcome::found; }
    };

    /// Both must outlive it. Throws `InputError` if no readings meet the assumptions.
    Finder(const Dependencies& dependencies, Solver& solver);

    /// Readings at which few restrictions are active. Sensors stay there unless a wish needs them.
    const Readings& rest() const { return rest_; }

    /// From now on only these restrictions may have been active before a step.
    void focus(const Group& group);

    /// A step in which all sensors are free.
    Moment& wide() { return *wide_; }
    Formula starts_in(const State& state);
    Formula ends_in(Moment& moment, const State& state) const;

    /// Whether it is sure that no step meets the wish.
    bool rules_out(const Wish& wish, Formula start);

    /// The first moves only the sensors of the group. The second moves others if it must.
    Found find_near(const Wish& wish, Formula start) { return solve(*near_, wish, start); }

    Found find(const Wish& wish, Formula start);

  private:
    Formula possibly(Moment& moment, Formula goal);
    Found solve(Moment& moment, const Wish& wish, Formula start);
    Formula tidy(Moment& moment, Formula goal, Found& found);

    const Dependencies& dependencies_;
    Solver& solver_;
    Formulas& f_;
    Rounding rounding_;
    Readings rest_;
    Moment all_;                              // has the variables
    std::map<Formula, std::size_t> sensors_;  // of those variables
    Group group_;
    std::optional<Moment> near_;
    std::optional<Moment> wide_;
};

}  // namespace lockstep::motion
