#include "explore/outbox.hpp"

#include <algorithm>
#include <type_traits>

namespace lockstep::explore {

/// In passes, so that no address waits for the state before: a processor that may not guess addresses, as in many
/// virtual machines, would then take one state at a time.
template <class Width>
void Outbox::post(std::span<const lts::Word> states, Width width) {
    const std::size_t count = states.size() / width;
    const unsigned ranks = boxes_.size();
    owners_.resize(std::max(owners_.size(), count));
    places_.resize(owners_.size());
    std::uint32_t* const owners = owners_.data();
    std::uint32_t* const places = places_.data();
    for (std::size_t i = 0; i < count; ++i) {
        owners[i] = owner_of(&states[i * width], width, ranks);
    }
    std::vector<std::uint32_t> counts(ranks);
    for (std::size_t i = 0; i < count; ++i) {
        places[i] = counts[owners[i]]++;
    }
    std::vector<lts::Word*> starts(ranks);
    for (unsigned rank = 0; rank < ranks; ++rank) {
        starts[rank] = boxes_[rank].extend(counts[rank] * width);
    }
    for (std::size_t i = 0; i < count; ++i) {
        lts::Word* const place = starts[owners[i]] + places[i] * width;
        for (std::size_t word = 0; word < width; ++word) {
            place[word] = states[i * width + word];
        }
    }
}

lts::Word* Outbox::Box::extend(std::size_t words) {
    size += words;
    room.resize(std::max(room.size(), size));
    return room.data() + (size - words);
}

void Outbox::post(std::span<const lts::Word> states) {
    // A loop of known length costs a fraction.
    if (width_ == 1) {
        post(states, std::integral_constant<std::size_t, 1>());
    } else if (width_ == 2) {
        post(states, std::integral_constant<std::size_t, 2>());
    } else if (width_ == 3) {
        post(states, std::integral_constant<std::size_t, 3>());
    } else {
        post(states, width_);
    }
}

void Outbox::append(unsigned rank, std::span<const lts::Word> words) {
    std::ranges::copy(words, boxes_[rank].extend(words.size()));
}

void Outbox::clear() {
    for (Box& box : boxes_) {
        box.size = 0;
    }
}

}  // namespace lockstep::explore
