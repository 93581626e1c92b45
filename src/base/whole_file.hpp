#pragma once

#include <cstddef>
#include <string>

namespace lockstep {

/// Throws `InputError` if the file cannot be read, or with `hint` if it has more than `max_bytes`.
std::string read_whole_file(const std::string& path, std::size_t max_bytes, const char* hint);

/// The same, with the limit of a `Source`.
std::string read_whole_file(const std::string& path);

}  // namespace lockstep
