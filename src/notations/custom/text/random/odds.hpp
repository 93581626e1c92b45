#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

#include "base/random.hpp"

namespace lockstep::custom::text {

/// How often each option has worked in each place. Both are known by their addresses.
class Odds {
  public:
    void note(const void* place, const void* option, bool has_worked) {
        Record& record = records_[{place, option}];
        record.successes += has_worked ? 1 : 0;
        ++record.tries;
    }

    /// From 1 to 1000; an option that was never tried has 500.
    std::uint64_t rate(const void* place, const void* option) const {
        const auto found = records_.find(std::pair(place, option));
        const Record record = found == records_.end() ? Record() : found->second;
        return 1 + (999 * ((2 * record.successes) + 1) / (2 * (record.tries + 1)));
    }

    bool has_worked(const void* place, const void* option) const {
        const auto found = records_.find(std::pair(place, option));
        return found != records_.end() && found->second.successes > 0;
    }

  private:
    struct Record {
        std::uint64_t successes = 0;
        std::uint64_t tries = 0;
    };

    absl::flat_hash_map<std::pair<const void*, const void*>, Record> records_;
};

/// The place of one of the weights, which must not all be zero, with a chance in proportion to it.
inline std::size_t pick_weighted(std::span<const std::uint64_t> weights, Random& random) {
    std::uint64_t rest = random.below(std::reduce(weights.begin(), weights.end()));
    std::size_t at = 0;
    for (; rest >= weights[at]; ++at) {
        rest -= weights[at];
    }
    return at;
}

}  // namespace lockstep::custom::text
