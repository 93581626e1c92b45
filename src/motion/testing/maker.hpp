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

/// Why a goal is not covered.
enum class Gap : std::uint8_t { too_many, undecided, too_narrow, not_reached };
constexpr std::array<std::string_view, 4> gap_names{"too_many", "undecided", "too_narrow", "not_reached"};

/// Goals that no run can meet are not counted.
struct Coverage {
    struct Count {
        std::uint64_t covered = 0;
        std::uint64_t total = 0;
    };

    Count states;
    Count limits;
    Count boundaries;
    std::size_t groups = 0;
    std::array<std::vector<std::string>, gap_names.size()> gaps;

    bool is_whole() const { return gaps == decltype(gaps)(); }
};

struct MadeSuite {
    Suite suite;
    Coverage coverage;
    std::optional<std::string> stopped;  // why it was cut short
};

/// Throws `InputError` if no readings meet the assumptions.
MadeSuite make_suite(const Model& model, Cover cover, Budget& budget);

}  // namespace lockstep::motion
