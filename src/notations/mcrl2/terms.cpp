#include "notations/mcrl2/terms.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/budget.hpp"

namespace lockstep::mcrl2 {
namespace {

constexpr std::size_t block_size = std::size_t{1} << 16;
constexpr std::size_t max_terms = std::size_t{1} << 31;

std::uint32_t hash_of(Term term) {
    constexpr std::uint64_t odd = 0x9E3779B97F4A7C15;
    // Each place has a factor of its own, so that the products do not wait for each other.
    std::uint64_t hash = term.size();
    std::uint64_t factor = odd;
    for (const Value value : term) {
        hash += value * (factor | 1);
        factor = std::rotl(factor, 17) + odd;
    }
    return ((hash ^ hash >> 32) * odd) >> 32;
}

}  // namespace

Value Terms::add(Term term) {
    const std::uint32_t hash = hash_of(term);
    const std::size_t mask = slots_.size() - 1;
    std::size_t at = hash & mask;
    for (; slots_[at].number_plus_one != 0; at = (at + 1) & mask) {
        if (slots_[at].hash == hash && std::ranges::equal(term, (*this)[slots_[at].number_plus_one - 1])) {
            return slots_[at].number_plus_one - 1;
        }
    }
    if (size() == max_terms) {
        throw Stopped("at 2^31 distinct data values");
    }
    if (blocks_.empty() || blocks_.back().capacity() - blocks_.back().size() <= term.size()) {
        blocks_.emplace_back().reserve(std::max(block_size, term.size() + 1));
    }
    std::vector<Value>& block = blocks_.back();
    rows_.push_back(&block.emplace_back(term.size()));
    block.insert(block.end(), term.begin(), term.end());
    slots_[at] = {hash, static_cast<std::uint32_t>(size())};
    if (size() * 2 > slots_.size()) {
        grow();
    }
    return size() - 1;
}

void Terms::grow() {
    const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots_.size() * 2));
    const std::size_t mask = slots_.size() - 1;
    for (const Slot slot : old) {
        std::size_t at = slot.hash & mask;
        if (slot.number_plus_one != 0) {
            while (slots_[at].number_plus_one != 0) {
                at = (at + 1) & mask;
            }
            slots_[at] = slot;
        }
    }
}

}  // namespace lockstep::mcrl2
