#include "explore/repeat_filter.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace lockstep::explore {

void RepeatFilter::start_batch() {
    if (size_ > 0) {
        table_.assign(std::min(table_.size(), std::bit_ceil(8 * size_)), 0);
    }
    size_ = 0;
}

/// The table stays at most a quarter full, so that nearly every step finds its first slot free.
void RepeatFilter::make_room(std::size_t count) {
    if (4 * (size_ + count) <= table_.size()) {
        return;
    }
    for (const Entry entry : std::exchange(table_, std::vector<Entry>(std::bit_ceil(4 * (size_ + count))))) {
        std::size_t slot = entry >> 32 & (table_.size() - 1);
        while (entry != 0 && table_[slot] != 0) {
            slot = (slot + 1) & (table_.size() - 1);
        }
        table_[slot] |= entry;
    }
}

void RepeatFilter::filter(lts::Steps& steps, const lts::Steps::Room& room, std::size_t count) {
    make_room(count);
    const std::size_t width = width_;
    hashes_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
        lts::Word hash = lts::Word{room.labels[i]} << 32 | room.sources[i];
        for (std::size_t word = 0; word < width; ++word) {
            hash = std::rotl(hash * 0x9E3779B97F4A7C15, 29) ^ room.targets[i * width + word];
        }
        hashes_[i] = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93 >> 32;
    }
    const std::size_t first = steps.size() - count;
    const std::size_t last_slot = table_.size() - 1;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const auto is_same = [&](Entry entry) {
            const std::size_t other = static_cast<std::uint32_t>(entry) - 1;
            return entry >> 32 == hashes_[i] && steps.sources()[other] == room.sources[i] &&
                   steps.labels()[other] == room.labels[i] &&
                   std::ranges::equal(steps.target(other), steps.target(first + i));
        };
        std::size_t slot = hashes_[i] & last_slot;
        while (table_[slot] != 0 && !is_same(table_[slot])) {
            slot = (slot + 1) & last_slot;
        }
        if (table_[slot] != 0) {
            continue;
        }
        table_[slot] = Entry{hashes_[i]} << 32 | (first + kept + 1);
        if (kept != i) {
            room.sources[kept] = room.sources[i];
            room.labels[kept] = room.labels[i];
            std::copy_n(room.targets + i * width, width, room.targets + kept * width);
        }
        ++kept;
    }
    size_ += kept;
    steps.drop_last(count - kept);
}

}  // namespace lockstep::explore
