#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/pages.hpp"
#include "lts/graph.hpp"

namespace lockstep::logic {

/// A number, at first zero, for each pair of a small key and a state. The first keys in use get an array each, which
/// is fast; the others share a hash table, so that memory follows the pairs in use.
class PairIndex {
  public:
    explicit PairIndex(lts::StateId states)
        : states_(states), arrays_left_(std::clamp<std::size_t>((std::size_t{1} << 24) / (states + 1), 12, 256)) {}

    /// The reference lasts until the next call.
    std::uint32_t& operator()(std::uint32_t key, lts::StateId state) {
        if (key < arrays_.size() && arrays_[key] != nullptr) [[likely]] {
            return arrays_[key][state];
        }
        return without_array(key, state);
    }

  private:
    std::uint32_t& without_array(std::uint32_t key, lts::StateId state) {
        if (arrays_left_ == 0) {
            return others_[std::uint64_t{key} << 32 | state];
        }
        --arrays_left_;
        arrays_.resize(std::max<std::size_t>(arrays_.size(), key + 1));
        arrays_[key] = storage_.emplace_back(states_).data();
        return arrays_[key][state];
    }

    lts::StateId states_;
    std::size_t arrays_left_;
    std::vector<std::uint32_t*> arrays_;
    std::vector<BigArray<std::uint32_t>> storage_;
    absl::flat_hash_map<std::uint64_t, std::uint32_t> others_;
};

}  // namespace lockstep::logic
