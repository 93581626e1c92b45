#pragma once

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <cstdint>
#include <span>
#include <string_view>

namespace lockstep {

/// XXH64 of the bytes so far, however they were cut into pieces. It tells accidents, and is no defence against forgery.
class Checksum {
  public:
    Checksum() { XXH64_reset(&state_, 0); }

    void add(std::string_view bytes) { XXH64_update(&state_, bytes.data(), bytes.size()); }
    void add(std::span<const std::uint64_t> words) { XXH64_update(&state_, words.data(), words.size_bytes()); }
    std::uint64_t value() const { return XXH64_digest(&state_); }

  private:
    XXH64_state_t state_{};
};

template <class Content>
std::uint64_t checksum_of(const Content& content) {
    Checksum checksum;
    checksum.add(content);
    return checksum.value();
}

}  // namespace lockstep
