#include "explore/outbox.hpp"

#include <algorithm>
#include <type_traits>

namespace lockstep::explore {

void Outbox::Box::grow(std::size_t words) {
    const std::size_t used = next - room.data();
    room.resize(std::max(used + words, room.size() + room.size() / 2));
    next = room.data() + used;
    end = room.data() + room.size();
}

template <class Width>
void Outbox::post(std::span<const lts::Word> states, Width width) {
    Box* const boxes = boxes_.data();
    const unsigned ranks = boxes_.size();
    for (const lts::Word *state = states.data(), *end = state + states.size(); state != end; state += width) {
        Box& box = boxes[owner_of(state, width, ranks)];
        box.make_room(width);
        lts::Word* const place = box.next;
        box.next = place + width;
        for (std::size_t i = 0; i < width; ++i) {
            place[i] = state[i];
        }
    }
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
    Box& box = boxes_[rank];
    box.make_room(words.size());
    box.next = std::ranges::copy(words, box.next).out;
}

void Outbox::clear() {
    for (Box& box : boxes_) {
        box.next = box.room.data();
    }
}

}  // namespace lockstep::explore
