#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/pages.hpp"

namespace lockstep::equivalence {

template <class T>
std::uint32_t hash_of(std::span<const T> items) {
    std::uint64_t hash = items.size();
    for (const T item : items) {
        hash = (hash ^ item) * 0x9E3779B97F4A7C15;
        hash ^= hash >> 29;
    }
    return hash * 0xD6E8FEB86659FD93 >> 32;
}

/// Gives each different sequence of numbers a number, counting from 0.
template <class T>
class SpanTable {
  public:
    /// `items` must lie outside the table.
    std::uint32_t intern(std::span<const T> items, std::uint32_t hash) {
        if (2 * ++indexed_ > slots_.size()) {
            grow();
        }
        Slot* slot = &slots_[hash & (slots_.size() - 1)];
        for (; slot->successor != 0; slot = after(slot)) {
            if (slot->hash == hash && std::ranges::equal((*this)[slot->successor - 1], items)) {
                --indexed_;
                return slot->successor - 1;
            }
        }
        *slot = {hash, add(items) + 1};
        return size() - 1;
    }

    std::uint32_t intern(std::span<const T> items) { return intern(items, hash_of(items)); }

    /// Gives a new number, which `intern` will never find.
    std::uint32_t add(std::span<const T> items) {
        const std::size_t begin = first_[size_];
        items_.grow(begin + items.size());
        std::ranges::copy(items, items_.data() + begin);
        first_.grow(++size_ + 1);
        first_[size_] = begin + items.size();
        return size_ - 1;
    }

    void prefetch(std::uint32_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }

    /// The span lasts until the next change.
    std::span<const T> operator[](std::uint32_t id) const {
        return {items_.data() + first_[id], items_.data() + first_[id + 1]};
    }

    std::uint32_t size() const { return size_; }

    /// Keeps the memory.
    void clear() {
        size_ = 0;
        indexed_ = 0;
        std::ranges::fill(slots_, Slot{});
    }

  private:
    struct Slot {
        std::uint32_t hash;
        std::uint32_t successor;  // of the number, so that zero is an empty slot
    };

    Slot* after(Slot* slot) { return slot + 1 == slots_.end() ? slots_.begin() : slot + 1; }

    void grow() {
        BigArray<Slot> old(2 * slots_.size());
        std::swap(old, slots_);
        for (const Slot entry : old) {
            Slot* slot = &slots_[entry.hash & (slots_.size() - 1)];
            for (; entry.successor != 0 && slot->successor != 0; slot = after(slot)) {
            }
            *slot = entry.successor != 0 ? entry : *slot;
        }
    }

    BigArray<Slot> slots_{1024};
    BigArray<T> items_;
    BigArray<std::uint64_t> first_{1};
    std::uint32_t size_ = 0;
    std::size_t indexed_ = 0;
};

}  // namespace lockstep::equivalence
