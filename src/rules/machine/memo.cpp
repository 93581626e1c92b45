#include "rules/machine/memo.hpp"

#include <utility>

namespace lockstep::rules::machine {
namespace {

constexpr std::size_t most_entries = std::size_t{1} << 18;
constexpr std::size_t cache_bytes = std::size_t{1} << 17;
constexpr std::uint64_t longest_rest = std::uint64_t{1} << 16;

}  // namespace

void Memo::review() {
    const bool is_young = mask_ + 1 < window;
    const std::uint64_t price = cells_.size() * sizeof(Term) > cache_bytes ? 8 : 2;  // of a look, in units of work
    const bool pays = hits_ * work_ >= price * (hits_ + misses_) * misses_;
    stored_ += misses_;
    if (inputs_ > 0 && (is_young || pays) && stored_ > mask_ / 2 && mask_ + 1 < most_entries) {
        grow();
    }
    if (is_young || pays) {
        next_rest_ = window;
    } else {
        rest_ = next_rest_ = std::min(2 * next_rest_, longest_rest);
    }
    hits_ = misses_ = work_ = 0;
}

void Memo::grow() {
    const std::vector<std::uint32_t> old = std::exchange(cells_, std::vector<std::uint32_t>(cells_.size() * 4));
    mask_ = mask_ * 4 + 3;
    stored_ = 0;
    for (std::size_t at = 0; at < old.size(); at += inputs_ + 1) {
        if (old[at] != 0) {
            put(&old[at + 1], old[at]);
        }
    }
}

}  // namespace lockstep::rules::machine
