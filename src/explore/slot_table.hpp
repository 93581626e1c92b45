#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lts/steps.hpp"

namespace lockstep::explore {

using lts::Word;

/// The hash table of a state store, over memory that the store owns.
///
/// A bucket is eight slots, one cache line, compared in one go. The top bits of a state's hash pick its home
/// bucket; if that is full it goes in the next one with room. A slot is zero, or from high to low: a tag of further
/// bits of the hash, a one, and the state's number. The tag overlaps the last `overlap_bits` of the home bucket, and
/// no state lies that far from home, so a slot and its place fix the top `exact_bits` of the hash. For states of at
/// most that many bits the hash is one-to-one, and a matching tag is a proof. Wider states are compared in full.
struct SlotTable {
    static constexpr unsigned bucket_size = 8;
    static constexpr unsigned overlap_bits = 8;
    static constexpr unsigned exact_bits = 60 - overlap_bits;

    std::size_t width = 1;
    bool exact = false;
    bool numbered = true;  // whether anything reads the numbers in the slots
    unsigned bucket_bits = 0;
    Word* slots = nullptr;
    Word* states = nullptr;

    std::uint64_t slot_count() const { return std::uint64_t{bucket_size} << bucket_bits; }
    std::uint64_t capacity() const { return slot_count() / 4 * 3; }
};

/// One thread's scratch space for inserting a batch.
struct Insertion {
    /// Afterwards, if the table is numbered: the number of each state of the batch.
    std::vector<std::uint64_t> numbers;

    std::vector<Word> hashes;
    std::vector<std::uint32_t> unknown;  // places in the batch
    std::vector<std::uint32_t> claimed;
    std::vector<Word*> claimed_slots;
};

/// Looks for each state in its home bucket. Lists the others in `insertion.unknown` and returns their count.
std::size_t look_up(const SlotTable& table, std::span<const Word> states, Insertion& insertion);

/// Finds or adds the `count` states that `look_up` left, and returns how many were new. They must fit.
std::size_t add_unknown(const SlotTable& table, std::span<const Word> states, std::size_t count, Insertion& insertion,
                        std::atomic<std::uint64_t>& size);

/// Gives slots to stored states that have none, after the table was replaced.
void restore(const SlotTable& table, std::uint64_t first, std::size_t count);

}  // namespace lockstep::explore
