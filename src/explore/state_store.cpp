#include "explore/state_store.hpp"

#include <algorithm>

namespace lockstep::explore {

StateStore::StateStore(const lts::Signature& signature, bool numbered)
    : table_{.width = signature.width(), .exact = signature.bits <= SlotTable::exact_bits} {
    table_.numbered = numbered || !table_.exact;
    allocate(SlotTable::overlap_bits);
}

void StateStore::allocate(unsigned bucket_bits) {
    table_.bucket_bits = bucket_bits;
    states_.grow(table_.capacity() * table_.width);
    slots_.grow(table_.slot_count());
    table_.slots = slots_.data();
    table_.states = states_.data();
}

bool StateStore::insert(std::span<const Word> states, Insertion& insertion) {
    const std::size_t unknown = look_up(table_, states, insertion);
    if (unknown == 0) {
        return true;
    }
    if (promised_.fetch_add(unknown) + unknown > table_.capacity()) {
        promised_ -= unknown;
        return false;
    }
    promised_ -= unknown - add_unknown(table_, states, unknown, insertion, size_);
    return true;
}

void StateStore::grow(Team& team, Budget& budget) {
    constexpr unsigned small_bits = 14;  // up to a megabyte, time counts for more than space
    rebuild(table_.bucket_bits + (table_.bucket_bits < small_bits ? 2 : 1), team, budget);
}

void StateStore::append(std::span<const Word> states) {
    states_.grow(size() * table_.width + states.size());
    std::ranges::copy(states, states_.data() + size() * table_.width);
    promised_ = size_ += states.size() / table_.width;
    is_indexed_ = false;
}

void StateStore::index(Team& team, Budget& budget) {
    if (!is_indexed_) {
        SlotTable fitting = table_;
        while (fitting.capacity() < size()) {
            ++fitting.bucket_bits;
        }
        rebuild(fitting.bucket_bits, team, budget);
        is_indexed_ = true;
    }
}

void StateStore::rebuild(unsigned bucket_bits, Team& team, Budget& budget) {
    budget.require_memory(((table_.slot_count() << (bucket_bits - table_.bucket_bits)) - table_.slot_count()) *
                          sizeof(Word));
    const std::size_t used = slots_.size();
    allocate(bucket_bits);

    // The slots are rebuilt from the states, so two tables never stand side by side. Each new page is first touched
    // by one thread, since two that meet on a huge page would both clear one.
    constexpr std::size_t stretch = std::size_t{1} << 18;
    team.for_each((slots_.size() + stretch - 1) / stretch, [&](unsigned, std::size_t i) {
        budget.poll();
        std::fill_n(&slots_[i * stretch], i * stretch < used ? std::min(stretch, used) : 1, 0);
    });
    constexpr std::uint64_t chunk = 8192;
    team.for_each((size() + chunk - 1) / chunk, [&](unsigned, std::size_t i) {
        budget.poll();
        restore(table_, i * chunk, std::min(chunk, size() - i * chunk));
    });
}

}  // namespace lockstep::explore
