#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace lockstep::transform {

/// A fixed set of pairs of numbers. Its memory is in proportion to the pairs, however sparse their keys are.
class Relation {
  public:
    static std::uint64_t pair(std::uint32_t key, std::uint32_t value) { return std::uint64_t{key} << 32 | value; }

    explicit Relation(std::vector<std::uint64_t> pairs) {
        if (!std::ranges::is_sorted(pairs)) {
            std::ranges::sort(pairs);
        }
        size_ = std::unique(pairs.begin(), pairs.end()) - pairs.begin();
        const std::uint64_t last_key = size_ == 0 ? 0 : pairs[size_ - 1] >> 32;
        while (last_key >> shift_ > size_) {
            ++shift_;
        }
        buckets_ = (last_key >> shift_) + 1;
        words_.resize(2 * size_ + buckets_ + 1);
        std::uint32_t* const starts = &words_[2 * size_];
        for (std::size_t i = 0; i < size_; ++i) {
            words_[i] = static_cast<std::uint32_t>(pairs[i] >> 32);
            words_[size_ + i] = static_cast<std::uint32_t>(pairs[i]);
            ++starts[(pairs[i] >> 32 >> shift_) + 1];
        }
        for (std::size_t bucket = 0; bucket < buckets_; ++bucket) {
            starts[bucket + 1] += starts[bucket];
        }
    }

    /// The values of a key, ascending. They stay in place when the relation is moved.
    std::span<const std::uint32_t> operator[](std::uint32_t key) const {
        const std::size_t bucket = std::uint64_t{key} >> shift_;
        if (bucket >= buckets_) {
            return {};
        }
        const std::uint32_t* const keys = words_.data();
        const std::uint32_t* const start = keys + 2 * size_ + bucket;
        const auto [first, last] = std::equal_range(keys + start[0], keys + start[1], key);
        return {first + size_, last + size_};
    }

  private:
    std::vector<std::uint32_t> words_;  // the keys, the values, and where each bucket of keys starts
    std::size_t size_ = 0;
    std::size_t buckets_ = 0;
    unsigned shift_ = 0;  // from a key to its bucket
};

}  // namespace lockstep::transform
