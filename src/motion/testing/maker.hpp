#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "motion/testing/suite.hpp"

namespace lockstep::motion {

/// What a suite is to cover. Each has those before it.
enum class Cover : std::uint8_t { states, limits, all };
constexpr std::array<std::string_view, 3> cover_names{"states", "limits", "all"};

/// The sorts of goals, of which each `Cover` adds one.
constexpr std::array<std::string_view, 3> goal_names{"states", "limits", "boundaries"};

/// Why a goal is not covered.
enum class Gap : std::uint8_t { too_many, undecided, too_narrow, not_reached };
constexpr std::array<std::string_view, 4> gap_names{"too_many", "undecided", "too_narrow", "not_reached"};

/// A group with more activation states than this is covered in parts, unless the budget has a limit on states.
constexpr std::size_t most_states_in_group = 500;

/// Goals that no run can meet are not counted.
struct Coverage {
    /// A goal is covered once so many inputs of this test have got the right answer.
    struct Mark {
        Cover sort = Cover::states;
        std::size_t test = 0;
        std::size_t inputs = 0;
    };

    Cover cover = Cover::all;
    std::size_t groups = 0;
    bool has_untested_goal = false;  // a state or a limit, or a group without a state to test
    std::vector<Mark> marks;
    std::array<std::uint64_t, goal_names.size()> totals{};
    std::array<std::vector<std::string>, gap_names.size()> gaps;

    std::vector<std::string>& operator[](Gap gap) { return gaps[static_cast<std::size_t>(gap)]; }
    const std::vector<std::string>& operator[](Gap gap) const { return gaps[static_cast<std::size_t>(gap)]; }

    /// Each state and each limit is covered, and each boundary that a test in doubles can tell.
    bool is_whole() const {
        return !has_untested_goal && (*this)[Gap::too_many].empty() && (*this)[Gap::undecided].empty() &&
               (*this)[Gap::not_reached].empty();
    }
};

struct MadeSuite {
    Suite suite;
    Coverage coverage;
    std::optional<std::string> stopped;  // why it was cut short
};

/// Throws `InputError` if no readings meet the assumptions.
MadeSuite make_suite(const Model& model, Cover cover, Budget& budget);

}  // namespace lockstep::motion
