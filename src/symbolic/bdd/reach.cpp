#include "symbolic/bdd/reach.hpp"

#include <algorithm>
#include <utility>

namespace lockstep::symbolic::bdd {
namespace {

/// Sifting takes about a step for each slot and node, so it works on an early, small set, and waits until twice
/// its cost has been spent. It is tried again on a larger one only if it shrank the last by a good factor.
constexpr std::size_t first_sample = 12'000;
constexpr std::uint64_t least_work_before_sifting = 1 << 21;
constexpr std::size_t growth = 4;
constexpr std::size_t good_factor = 2;

}  // namespace

Reach::Reach(const Bdd& start, Steps& steps, Encoding& encoding)
    : encoding_(encoding), steps_(steps), reached_(start), sample_(start), largest_sample_(first_sample) {
    encoding.confine_to(start);
    std::vector<Move> moves;
    for (const Step& step : encoding.relation().steps) {
        if (step.kind == Step::Kind::command) {
            const std::size_t cuts = encoding.cuts();
            if (Move move = steps.whole_command(step); encoding.cuts() != cuts) {
                large_.push_back(&step);
            } else if (!move.written().empty()) {
                moves.push_back(std::move(move));
            }
        }
    }
    moves_ = Moves(std::move(moves));
}

/// True if that adds a state.
bool Reach::apply_large_commands() {
    const Bdd fresh = large_.empty() ? bddfalse : reached_ ^ std::exchange(expanded_, reached_);
    if (is_empty(fresh)) {
        return false;
    }
    encoding_.confine_to(fresh);
    for (const Step* step : large_) {
        reached_ |= steps_.whole_command(*step).successors(fresh);
    }
    return !same(reached_, expanded_);
}

bool Reach::wants_reordering() const {
    const std::uint64_t cost = encoding_.slots() * (largest_sample_ + growth * encoding_.slots());
    return largest_sample_ > 0 && spent_ > std::max(least_work_before_sifting, good_factor * cost) &&
           size_of(reached_) > growth * largest_sample_;
}

void Reach::reorder() {
    saturation_.reset();
    reached_ = sample_;
    expanded_ = bddfalse;
    const std::size_t before = size_of(sample_);
    encoding_.reorder();
    largest_sample_ *= good_factor * size_of(sample_) <= before ? growth : 0;
    spent_ = 0;
}

bool Reach::advance(std::uint64_t work) {
    const std::uint64_t end = work_done() + work;
    spent_ += work;
    if (!saturation_) {
        saturation_.emplace(moves_, Direction::forward, encoding_.budget());
    }
    bool is_open = true;
    while (is_open && work_done() < end) {
        // While the set is small enough for a sample, it is looked at often.
        const bool samples = same(sample_, reached_);
        const std::uint64_t deadline = samples ? std::min(end, work_done() + 2 * largest_sample_ + first_sample) : end;
        reached_ = saturation_->closure(reached_, bddtrue, deadline);
        is_open = apply_large_commands() || saturation_->was_cut_short();
        if (samples && size_of(sample_) < largest_sample_ / 2) {
            sample_ = reached_;
        }
    }
    return !is_open;
}

}  // namespace lockstep::symbolic::bdd
