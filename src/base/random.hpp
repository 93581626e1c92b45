#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <random>

namespace lockstep {

/// Seeded choices that are the same with every compiler, which the standard distributions are not.
class Random {
  public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    /// A number from 0 to `bound` - 1.
    std::size_t below(std::size_t bound) { return engine_() % bound; }
    std::size_t between(std::size_t low, std::size_t high) { return low + below(high - low + 1); }
    bool percent(unsigned chance) { return below(100) < chance; }

    template <class Range>
    const auto& pick(const Range& items) {
        return items[below(std::size(items))];
    }

  private:
    std::mt19937_64 engine_;
};

}  // namespace lockstep
