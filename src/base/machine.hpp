#pragma once

#include <cstdint>
#include <string>

namespace lockstep {

/// The memory that this process occupies now.
std::uint64_t resident_bytes();

/// The memory that it can still take before the machine or its container runs out.
/// `root` stands before `/proc` and `/sys`.
std::uint64_t free_bytes(const std::string& root = {});

/// The processors that it may run on.
unsigned usable_processors();

}  // namespace lockstep
