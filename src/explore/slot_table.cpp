#include "explore/slot_table.hpp"

#include <absl/base/config.h>

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <thread>

#include "explore/vector_target.hpp"

// Highway compiles the part below once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "explore/slot_table.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lockstep::explore::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// How many states ahead memory is fetched.
constexpr std::size_t lookahead = 48;

constexpr Word first_factor = 0x9E3779B97F4A7C15;
constexpr Word second_factor = 0xD6E8FEB86659FD93;

/// Fills `hashes`, and pads it so that looking ahead needs no test.
void hash_all(const SlotTable& table, const Word* HWY_RESTRICT states, std::size_t count, std::vector<Word>& padded) {
    padded.resize(std::max(padded.size(), count + lookahead));
    Word* HWY_RESTRICT const hashes = padded.data();
    const std::size_t width = table.width;
    if (table.exact) {
        // Each step permutes the top `exact_bits` bits, and leaves the others zero.
        constexpr unsigned spare = 64 - SlotTable::exact_bits;
        for (std::size_t i = 0; i < count; ++i) {
            const Word mixed = states[i] * (first_factor << spare);
            hashes[i] = (mixed ^ ((mixed >> 26) & (~Word{0} << spare))) * second_factor;
        }
    } else {
        std::fill_n(hashes, count, 0);
        for (std::size_t word = 0; word < width; ++word) {
            for (std::size_t i = 0; i < count; ++i) {
                const Word mixed = (hashes[i] ^ states[i * width + word]) * first_factor;
                const Word again = (mixed ^ (mixed >> 32)) * second_factor;
                hashes[i] = again ^ (again >> 29);
            }
        }
    }
    std::fill_n(hashes + count, lookahead, 0);
}

/// Takes the cache line from other processors now, so that a compare-and-swap need not wait for it.
HWY_INLINE void prefetch_to_write(const Word* place) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    asm("prefetchw (%0)" : : "r"(place));  // the compiler emits this only under a flag that Highway does not set
#else
    __builtin_prefetch(place, 1);
#endif
}

/// The arithmetic of a table, in values that can stay in registers.
struct Geometry {
    explicit Geometry(const SlotTable& table)
        : slots(table.slots),
          home_shift(64 - table.bucket_bits),
          tag_shift(table.bucket_bits - SlotTable::overlap_bits),
          number_mask(table.slot_count() - 1) {}

    Word* home(Word hash) const { return slots + (hash >> home_shift) * SlotTable::bucket_size; }
    Word tag(Word hash) const { return ((hash << tag_shift) & ~number_mask) | (number_mask + 1); }

    /// Fetches, to write it, the home bucket or the one after that if it is full.
    void prefetch_room(Word hash) const {
        Word* const last = home(hash) + SlotTable::bucket_size - 1;
        prefetch_to_write(last + static_cast<int>(std::atomic_ref(*last).load(std::memory_order_relaxed) != 0));
    }

    /// The next bucket to try, after `distance` buckets were full.
    Word* after(const Word* bucket, unsigned distance) const {
        if (distance >> SlotTable::overlap_bits != 0) {
            throw std::runtime_error("too many states have nearly the same hash");
        }
        return slots + ((bucket - slots + SlotTable::bucket_size) & number_mask);
    }

    Word* slots;
    unsigned home_shift;
    unsigned tag_shift;
    Word number_mask;  // as a number it means that the state's number is not known yet
};

/// A bit for each slot of the bucket that has this tag; tag zero finds the empty ones. Other threads may be filling
/// the bucket. That is harmless, as a tag never changes, and an empty slot is only taken by compare-and-swap.
HWY_INLINE unsigned slots_with(Word* bucket, Word tag, Word number_mask) {
#ifdef ABSL_HAVE_THREAD_SANITIZER
    // C++ has no atomic vector load. These loads promise as little as one does, so the rest is checked as it runs.
    alignas(64) Word copy[SlotTable::bucket_size];
    for (std::size_t i = 0; i < SlotTable::bucket_size; ++i) {
        copy[i] = std::atomic_ref(bucket[i]).load(std::memory_order_relaxed);
    }
    bucket = copy;
#endif
    const hn::CappedTag<Word, SlotTable::bucket_size> d;
    unsigned found = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < SlotTable::bucket_size; i += hn::Lanes(d)) {
        const auto tags = hn::AndNot(hn::Set(d, number_mask), hn::Load(d, bucket + i));
        std::uint8_t bits[8];
        hn::StoreMaskBits(d, hn::Eq(tags, hn::Set(d, tag)), bits);
        found |= unsigned{bits[0]} << i;
    }
    return found;
}

HWY_INLINE Word load(Word& slot) { return std::atomic_ref(slot).load(std::memory_order_acquire); }

HWY_INLINE bool claim(Word& slot, Word content) {
    Word empty = 0;
    return std::atomic_ref(slot).compare_exchange_strong(empty, content);
}

HWY_INLINE bool same(const Word* a, const Word* b, std::size_t width) {
    Word difference = 0;
#pragma GCC unroll 1
    for (std::size_t i = 0; i < width; ++i) {
        difference |= a[i] ^ b[i];
        asm("" : "+r"(difference));  // a vector loop costs more to enter than a few words cost to compare
    }
    return difference == 0;
}

/// No branch depends on what is found, so the processor keeps many fetches in flight.
template <bool Numbered>
std::size_t probe_homes(const Geometry table, std::size_t count, Insertion& insertion) {
    const Word* const hashes = insertion.hashes.data();
    std::uint64_t* const numbers = insertion.numbers.data();
    std::uint32_t* const unknown = insertion.unknown.data();
    for (std::size_t i = 0; i < std::min(count, lookahead); ++i) {
        __builtin_prefetch(table.home(hashes[i]));
    }
    std::size_t misses = 0;
    for (std::size_t i = 0; i < count; ++i) {
        __builtin_prefetch(table.home(hashes[i + lookahead]));
        Word* const bucket = table.home(hashes[i]);
        const unsigned found = slots_with(bucket, table.tag(hashes[i]), table.number_mask);
        bool miss = found == 0;
        if constexpr (Numbered) {
            const Word slot = load(bucket[std::countr_zero(found | 0x80)]);
            numbers[i] = (slot | -Word{miss}) & table.number_mask;
            miss = numbers[i] == table.number_mask;
        }
        unknown[misses] = i;
        misses += static_cast<std::size_t>(miss);
    }
    return misses;
}

/// Compares the states whose tag matched with the stored ones, and lists those that differ as unknown too.
std::size_t confirm(const SlotTable& table, const Word* states, std::size_t count, std::size_t misses,
                    Insertion& insertion) {
    const std::size_t width = table.width;
    const Word* const stored = table.states;
    const Word unnumbered = Geometry(table).number_mask;
    const std::uint64_t* const numbers = insertion.numbers.data();
    std::uint32_t* const hits = insertion.claimed.data();
    std::size_t hit_count = 0;
    for (std::size_t i = 0; i < count; ++i) {
        hits[hit_count] = i;
        hit_count += static_cast<std::size_t>(numbers[i] != unnumbered);
    }
    for (std::size_t k = 0; k < hit_count; ++k) {
        const Word* const ahead = stored + numbers[hits[std::min(k + lookahead / 2, hit_count - 1)]] * width;
        __builtin_prefetch(ahead);
        __builtin_prefetch(ahead + width - 1);
        const std::size_t i = hits[k];
        if (!same(states + i * width, stored + numbers[i] * width, width)) [[unlikely]] {
            insertion.unknown[misses++] = i;
        }
    }
    return misses;
}

enum class Outcome : std::uint8_t { found, claimed, not_yet_numbered };

HWY_INLINE Outcome find_or_claim(const SlotTable& table, const Geometry& geometry, const Word* state, Word hash,
                                 std::uint64_t& number, Word*& claimed) {
    const Word tag = geometry.tag(hash);
    Word* bucket = geometry.home(hash);
    for (unsigned distance = 0;;) {
        // Empty slots first: then every slot before the first of them is final when the tags are compared.
        const unsigned empty = slots_with(bucket, 0, geometry.number_mask);
        std::atomic_thread_fence(std::memory_order_acquire);
        for (unsigned found = slots_with(bucket, tag, geometry.number_mask); found != 0; found &= found - 1) {
            if (!table.numbered) {
                return Outcome::found;
            }
            number = load(bucket[std::countr_zero(found)]) & geometry.number_mask;
            if (number == geometry.number_mask) {
                return Outcome::not_yet_numbered;
            }
            if (table.exact || same(state, table.states + number * table.width, table.width)) {
                return Outcome::found;
            }
        }
        if (empty == 0) {
            bucket = geometry.after(bucket, ++distance);
        } else if (claimed = bucket + std::countr_zero(empty); claim(*claimed, tag | geometry.number_mask)) {
            return Outcome::claimed;
        }
    }
}

}  // namespace

std::size_t look_up_vectors(const SlotTable& table, std::span<const Word> states, Insertion& insertion) {
    const std::size_t count = states.size() / table.width;
    if (insertion.numbers.size() < count) {
        insertion.numbers.resize(count);
        insertion.unknown.resize(count);
        insertion.claimed.resize(count);
        insertion.claimed_slots.resize(count);
    }
    hash_all(table, states.data(), count, insertion.hashes);
    if (!table.numbered) {
        return probe_homes<false>(Geometry(table), count, insertion);
    }
    const std::size_t misses = probe_homes<true>(Geometry(table), count, insertion);
    return table.exact ? misses : confirm(table, states.data(), count, misses, insertion);
}

/// Slots are claimed first and numbered together, so that threads meet on the size once a batch and not once a state.
/// A state that meets a slot without a number waits for the next round. Each round numbers all that it claimed
/// before it waits, so two threads never wait for each other.
std::size_t add_unknown_vectors(const SlotTable& shared, std::span<const Word> states, std::size_t count,
                                Insertion& insertion, std::atomic<std::uint64_t>& size) {
    const SlotTable table = shared;
    const Geometry geometry(table);
    const std::size_t width = table.width;
    const Word* const hashes = insertion.hashes.data();
    std::uint32_t* const unknown = insertion.unknown.data();
    std::size_t added = 0;
    while (count > 0) {
        std::size_t claims = 0;
        std::size_t waiting = 0;
        for (std::size_t k = 0; k < count; ++k) {
            geometry.prefetch_room(hashes[unknown[std::min(k + 16, count - 1)]]);
            const std::uint32_t i = unknown[k];
            const Outcome outcome = find_or_claim(table, geometry, &states[i * width], hashes[i], insertion.numbers[i],
                                                  insertion.claimed_slots[claims]);
            if (outcome == Outcome::claimed) {
                insertion.claimed[claims++] = i;
            } else if (outcome == Outcome::not_yet_numbered) {
                unknown[waiting++] = i;
            }
        }
        const std::uint64_t first = claims > 0 ? size.fetch_add(claims) : 0;
        for (std::size_t k = 0; k < claims; ++k) {
            const std::uint32_t i = insertion.claimed[k];
            if (width == 1) {
                table.states[first + k] = states[i];
            } else {
                std::copy_n(&states[i * width], width, table.states + (first + k) * width);
            }
            if (table.numbered) {
                insertion.numbers[i] = first + k;
                std::atomic_ref(*insertion.claimed_slots[k])
                    .store(geometry.tag(hashes[i]) | (first + k), std::memory_order_release);
            }
        }
        if (waiting == count) {
            std::this_thread::yield();
        }
        added += claims;
        count = waiting;
    }
    return added;
}

void restore_vectors(const SlotTable& table, std::uint64_t first, std::size_t count) {
    const Geometry geometry(table);
    std::vector<Word> hashes;
    hash_all(table, table.states + first * table.width, count, hashes);
    for (std::size_t i = 0; i < count; ++i) {
        prefetch_to_write(geometry.home(hashes[i + lookahead]));
        Word* bucket = geometry.home(hashes[i]);
        for (unsigned distance = 0;;) {
            const unsigned empty = slots_with(bucket, 0, geometry.number_mask);
            if (empty == 0) {
                bucket = geometry.after(bucket, ++distance);
            } else if (claim(bucket[std::countr_zero(empty)], geometry.tag(hashes[i]) | (first + i))) {
                break;
            }
        }
    }
}

}  // namespace lockstep::explore::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lockstep::explore {

std::size_t look_up(const SlotTable& table, std::span<const Word> states, Insertion& insertion) {
    return LOCKSTEP_VECTORISED(look_up_vectors)(table, states, insertion);
}

std::size_t add_unknown(const SlotTable& table, std::span<const Word> states, std::size_t count, Insertion& insertion,
                        std::atomic<std::uint64_t>& size) {
    return LOCKSTEP_VECTORISED(add_unknown_vectors)(table, states, count, insertion, size);
}

void restore(const SlotTable& table, std::uint64_t first, std::size_t count) {
    LOCKSTEP_VECTORISED(restore_vectors)(table, first, count);
}

}  // namespace lockstep::explore
#endif
