#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/pages.hpp"
#include "base/team.hpp"
#include "explore/slot_table.hpp"
#include "lts/system.hpp"

namespace lockstep::explore {

/// An exact set of states, numbered in order of arrival. Threads may insert at the same time.
class StateStore {
  public:
    /// With `numbered`, `insert` tells the number of each state, which costs a little.
    StateStore(const lts::Signature& signature, bool numbered);

    /// Adds the states that are new. Returns false, and adds none, if the store must grow first.
    bool insert(std::span<const Word> states, Insertion& insertion);

    /// Makes room for at least twice as many states. Nothing else may use the store meanwhile.
    /// If it throws, the states can still be read, but no more can be inserted.
    void grow(Team& team, Budget& budget);

    /// Adds states that are known to be new, in this order. Nothing else may use the store meanwhile.
    void append(std::span<const Word> states);

    /// Must come between `append` and `insert`. It throws as `grow` does.
    void index(Team& team, Budget& budget);

    /// Counts states that other threads are still writing, too.
    std::uint64_t size() const { return size_.load(std::memory_order_relaxed); }

    std::uint64_t capacity() const { return table_.capacity(); }

    std::span<const Word> states(std::uint64_t first, std::size_t count) const {
        return {states_.data() + first * table_.width, count * table_.width};
    }

  private:
    void allocate(unsigned bucket_bits);
    void rebuild(unsigned bucket_bits, Team& team, Budget& budget);

    SlotTable table_;
    BigArray<Word> slots_;
    BigArray<Word> states_;
    bool is_indexed_ = true;
    alignas(64) std::atomic<std::uint64_t> size_ = 0;
    std::atomic<std::uint64_t> promised_ = 0;  // the size, plus what insertions in progress may still add
};

}  // namespace lockstep::explore
