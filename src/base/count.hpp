#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace lockstep {

/// An exact number of things, however large.
struct Count {
    Count(std::uint64_t count) : digits(std::to_string(count)) {}
    explicit Count(std::string decimal) : digits(std::move(decimal)) {}

    bool operator==(const Count&) const = default;

    std::string digits;
};

/// "7,883,520"
std::string format_count(const Count& count);

/// "1 state", "12 states"
std::string counted(const Count& count, std::string_view noun);

}  // namespace lockstep
