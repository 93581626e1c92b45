#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace lockstep {

/// The outcome of a command or of one property. Its number is the exit status.
enum class Verdict : std::uint8_t { pass = 0, fail = 1, error = 2, inconclusive = 3 };

constexpr std::string_view name_of(Verdict verdict) {
    return std::array{"pass", "fail", "error", "inconclusive"}[static_cast<int>(verdict)];
}

}  // namespace lockstep
