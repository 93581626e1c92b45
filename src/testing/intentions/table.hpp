#pragma once

#include <absl/container/node_hash_map.h>

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace lockstep::testing::intentions {

using Id = std::uint32_t;

/// Numbers distinct values from 0. References to them last until `clear`.
template <class T>
class Table {
  public:
    Id add(T value) {
        const auto [place, is_new] = ids_.try_emplace(std::move(value), size());
        if (is_new) {
            values_.push_back(&place->first);
        }
        return place->second;
    }

    const T& operator[](std::size_t id) const { return *values_[id]; }
    Id size() const { return static_cast<Id>(values_.size()); }

    void clear() {
        ids_.clear();
        values_.clear();
    }

  private:
    absl::node_hash_map<T, Id> ids_;
    std::vector<const T*> values_;
};

template <class T>
void sort_unique(std::vector<T>& all) {
    std::ranges::sort(all);
    all.erase(std::unique(all.begin(), all.end()), all.end());
}

}  // namespace lockstep::testing::intentions
