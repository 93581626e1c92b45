#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "lts/steps.hpp"

namespace lockstep::explore {

/// Drops the steps of a batch that it has been shown before.
class RepeatFilter {
  public:
    explicit RepeatFilter(std::size_t width) : width_(width) {}

    void start_batch();

    /// Looks at the last `count` steps, which are in one group.
    void filter(lts::Steps& steps, const lts::Steps::Room& room, std::size_t count);

  private:
    /// The upper half of a hash, and a step's number plus one.
    using Entry = std::uint64_t;

    void make_room(std::size_t count);

    std::size_t width_;
    std::size_t size_ = 0;
    std::vector<Entry> table_;
    std::vector<std::uint32_t> hashes_;
};

}  // namespace lockstep::explore
