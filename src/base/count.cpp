#include "base/count.hpp"

#include <fmt/core.h>

namespace lockstep {

std::string format_count(const Count& count) {
    std::string text;
    for (std::size_t left = count.digits.size(); const char digit : count.digits) {
        text += digit;
        --left;
        text += left > 0 && left % 3 == 0 ? "," : "";
    }
    return text;
}

std::string counted(const Count& count, std::string_view noun) {
    return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

}  // namespace lockstep
