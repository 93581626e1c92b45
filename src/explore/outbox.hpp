#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "lts/steps.hpp"

namespace lockstep::explore {

/// The rank that stores a state. The hash is unlike the store's, whose table must fill evenly on each rank.
/// A checkpoint's parts are cut by it, so it is part of that format.
inline unsigned owner_of(const lts::Word* state, std::size_t width, unsigned ranks) {
    lts::Word hash = 0;
    for (std::size_t i = 0; i < width; ++i) {
        hash = (hash ^ state[i]) * 0xFF51AFD7ED558CCD;
        hash ^= hash >> 32;
    }
    return ((hash * 0xC4CEB9FE1A85EC53 >> 32) * ranks) >> 32;
}

/// States on their way to the ranks that own them.
class Outbox {
  public:
    Outbox(std::size_t width, unsigned ranks) : width_(width), boxes_(ranks) {}

    /// Sorts the states into their owners' boxes.
    void post(std::span<const lts::Word> states);

    /// Adds any words to one box.
    void append(unsigned rank, std::span<const lts::Word> words);

    std::span<const lts::Word> words_for(unsigned rank) const { return {boxes_[rank].room.data(), boxes_[rank].next}; }
    void clear();

  private:
    struct Box {
        lts::Word* next = nullptr;
        lts::Word* end = nullptr;
        std::vector<lts::Word> room;

        void make_room(std::size_t words) {
            if (static_cast<std::size_t>(end - next) < words) [[unlikely]] {
                grow(words);
            }
        }

        void grow(std::size_t words);
    };

    template <class Width>
    void post(std::span<const lts::Word> states, Width width);

    std::size_t width_;
    std::vector<Box> boxes_;
};

}  // namespace lockstep::explore
