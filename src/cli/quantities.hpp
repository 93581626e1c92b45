#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace lockstep::cli {

// The values of options. Each throws `InputError`, which names `option`.

/// "1000", "10k", "5M", "1e6"
std::uint64_t parse_count(const std::string& option, const std::string& text);

/// "4096", "512M", "1.5GiB"; units are powers of 1024
std::uint64_t parse_size(const std::string& option, const std::string& text);

/// "10", "500ms", "1.5s", "2m", "1h"; a plain number is seconds
std::chrono::duration<double> parse_time(const std::string& option, const std::string& text);

}  // namespace lockstep::cli
