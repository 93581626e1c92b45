#include "cli/quantities.hpp"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace lockstep::cli {
namespace {

using Units = std::map<std::string, double>;

/// A number with one of the units, which is at least `least`.
double parse_quantity(const std::string& option, const std::string& text, const Units& units, double least,
                      const char* what, const char* examples) {
    constexpr double most = 1e18;
    double number = 0;
    const auto [rest, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    const auto unit = units.find(absl::AsciiStrToLower(std::string(trimmed(rest))));
    if (problem != std::errc() || unit == units.end() || !std::isfinite(number) || number * unit->second < least) {
        throw InputError::in_usage(fmt::format("{} needs {}, not {}", option, what, in_quotes(text)),
                                   fmt::format("for example {}", examples));
    }
    return std::min(number * unit->second, most);
}

}  // namespace

std::uint64_t parse_count(const std::string& option, const std::string& text) {
    const Units units{{"", 1}, {"k", 1e3}, {"m", 1e6}, {"g", 1e9}};
    return std::llround(parse_quantity(option, text, units, 1, "a count of at least 1", "1000, 50k or 2M"));
}

std::uint64_t parse_size(const std::string& option, const std::string& text) {
    Units units{{"", 1}, {"b", 1}};
    double factor = 1;
    for (const std::string prefix : {"k", "m", "g", "t"}) {
        units[prefix] = units[prefix + "b"] = units[prefix + "ib"] = factor *= 1024;
    }
    return std::llround(parse_quantity(option, text, units, 1, "a size", "512M or 4G"));
}

std::chrono::duration<double> parse_time(const std::string& option, const std::string& text) {
    const Units units{{"ms", 1e-3}, {"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
    return std::chrono::duration<double>(parse_quantity(option, text, units, 1e-9, "a time", "500ms, 10s, 5m or 2h"));
}

}  // namespace lockstep::cli
