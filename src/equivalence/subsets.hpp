#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "equivalence/span_table.hpp"
#include "equivalence/unfolding.hpp"

namespace lockstep::equivalence {

/// Stands for observed silence in a trace.
constexpr LabelId delta = UINT32_MAX;

/// Whether a state with these edges has only inputs.
bool is_silent(std::span<const Edge> edges, std::span<const lts::Direction> directions);

/// The deterministic system whose states are the sets of states that traces lead to, built on demand.
class Subsets {
  public:
    using Id = std::uint32_t;

    /// With `weak`, a set has all that its members reach by internal steps, and those are not edges.
    Subsets(EdgeSource& system, bool weak, Budget& budget) : system_(system), weak_(weak), budget_(budget) {}

    Id set_of(std::vector<StateId> states);

    // These spans last until the next call of `set_of` or `edges`.
    std::span<const StateId> members(Id set) const { return sets_[set]; }
    std::span<const Edge> edges(Id set);

    /// The silent members, if there are any. The directions must be the same in every call.
    std::optional<Id> after_silence(Id set, std::span<const lts::Direction> directions);

    Id size() const { return sets_.size(); }

    /// The edges looked at so far.
    std::uint64_t work() const { return work_; }

  private:
    struct Stretch {
        std::uint64_t begin;
        std::uint64_t end;  // plus one, so that zero means not worked out yet
    };

    Id intern(std::vector<StateId>& states);

    EdgeSource& system_;
    bool weak_;
    Budget& budget_;
    SpanTable<StateId> sets_;
    BigArray<Stretch> stretches_;
    BigArray<Edge> edges_;
    BigArray<Id> from_one_;       // for each state, the set that it alone gives, plus one
    BigArray<Id> after_silence_;  // zero if not worked out yet, one for none, or else the set plus two
    BigArray<std::uint8_t> is_in_;
    std::vector<Edge> steps_;
    std::vector<StateId> targets_;
    std::uint64_t work_ = 0;
};

/// All of it, from the root. Throws `Stopped` at a limit.
Graph determinised(Rooted system, bool weak, Budget& budget);

}  // namespace lockstep::equivalence
