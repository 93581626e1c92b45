#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "rules/terms.hpp"

namespace lockstep::rules::machine {

/// Remembers the results of one procedure for as long as that pays. A newer result takes the place of an older one.
/// Every so often it weighs the work that it saved against the work of looking, and then grows or rests for a while.
class Memo {
  public:
    explicit Memo(std::size_t inputs) : inputs_(inputs), cells_(inputs + 1) {}

    /// Whether to look at all.
    bool is_awake() {
        if (rest_ == 0) {
            return true;
        }
        --rest_;
        return false;
    }

    /// The result, or zero.
    std::uint32_t find(const Term* inputs) {
        const std::uint32_t* const entry = entry_of(inputs);
        std::uint32_t difference = 0;
        for (std::size_t i = 0; i < inputs_; ++i) {
            difference |= entry[i + 1] ^ inputs[i];
        }
        const std::uint32_t result = difference == 0 ? entry[0] : 0;
        hits_ += result != 0 ? 1 : 0;
        return result;
    }

    /// `work` is what the result took, in calls and new terms.
    void store(const Term* inputs, std::uint32_t result, std::uint64_t work) {
        work_ += work;
        if (++misses_ >= std::min(mask_ + 1, window)) {
            review();
        }
        put(inputs, result);
    }

    void clear() { std::ranges::fill(cells_, 0); }

  private:
    static constexpr std::size_t window = 1024;

    std::uint32_t* entry_of(const Term* inputs) {
        std::uint64_t hash = 0;
        for (std::size_t i = 0; i < inputs_; ++i) {
            hash = (hash + (hash >> 32) + inputs[i]) * 0x9E3779B97F4A7C15;
        }
        return &cells_[((hash >> 40) & mask_) * (inputs_ + 1)];
    }

    void put(const Term* inputs, std::uint32_t result) {
        std::uint32_t* const entry = entry_of(inputs);
        entry[0] = result;
        for (std::size_t i = 0; i < inputs_; ++i) {
            entry[i + 1] = inputs[i];
        }
    }

    void review();
    void grow();

    std::size_t inputs_;
    std::vector<std::uint32_t> cells_;  // a result and its inputs for each entry
    std::size_t mask_ = 0;
    std::uint64_t rest_ = 0;  // in calls
    std::uint64_t next_rest_ = window;
    std::uint64_t hits_ = 0;
    std::uint64_t misses_ = 0;
    std::uint64_t work_ = 0;
    std::uint64_t stored_ = 0;  // since it last grew
};

}  // namespace lockstep::rules::machine
