#include <array>
#include <bit>
#include <deque>
#include <utility>

#include "equivalence/refine.hpp"
#include "equivalence/span_table.hpp"

namespace lockstep::equivalence {
namespace {

/// A state is *dirty* once one of its successors has changed blocks, and *bottom* if it has no inert step. The clean
/// bottom states of a block have the same steps, and its other clean states have none beyond those. A dirty state has a
/// step that no clean one has.
///
/// Dirty bottom states are grouped by their steps, and each group takes along the states that have only inert paths
/// into it and no other steps on the way. With no dirty bottom state, those that can reach a dirty one split off.
/// The largest part keeps the block's number, so a state changes blocks at most log n times. The cheapest block always
/// goes first: one with a hub or a long inert path waits until the splits that would disturb it again are over.
class Refiner {
  public:
    Refiner(const Graph& graph, bool branching, Partition& partition, Budget& budget)
        : graph_(graph),
          branching_(branching),
          block_of_(partition.block),
          internal_sources_(graph, branching ? tau : 1, tau, budget),
          other_sources_(graph, branching ? tau + 1 : tau, UINT32_MAX, budget),
          tick_(budget, "refining"),
          blocks_(partition.count),
          states_(graph.states()),
          place_(graph.states()),
          inert_(graph.states()),
          hits_(graph.states()) {
        for (const StateId block : block_of_) {
            ++blocks_[block].end;
        }
        StateId begin = 0;
        for (Block& block : blocks_) {
            const StateId size = block.end;
            block = {begin, begin, begin, begin};
            begin += size;
        }
        for (StateId state = 0; state < graph.states(); ++state) {
            states_[place_[state] = blocks_[block_of_[state]].end++] = state;
            inert_[state] = count_inert(state);
        }
        for (StateId state = 0; state < graph.states(); ++state) {
            if (inert_[state] == 0) {
                mark(state);
            }
        }
    }

    StateId run() {
        for (std::size_t level = 0; level < waiting_.size();) {
            if (waiting_[level].empty()) {
                ++level;
                continue;
            }
            const StateId id = waiting_[level].front();
            waiting_[level].pop_front();
            look_ahead(waiting_[level]);
            const Block& block = blocks_[id];
            const std::size_t due = std::bit_width(block.cost / 64) / 2;
            allowance_ = std::int64_t{1024} << 2 * level;
            if (due <= level && (block.bottoms_end > block.begin ? group_bottoms(id) : close_dirty(id))) {
                split(id);
                level = 0;
            } else {
                waiting_[std::max(level + 1, due)].push_back(id);
            }
        }
        return blocks_.size();
    }

  private:
    /// A stretch of `states_`: first the dirty bottom states, then the other dirty ones, then the clean ones.
    struct Block {
        StateId begin;
        StateId bottoms_end;
        StateId dirty_end;
        StateId end;
        std::uint64_t cost : 63;  // of the dirty bottom states' edges
        bool is_waiting : 1;

        StateId size() const { return end - begin; }
    };

    struct Signed {
        std::uint32_t hash;
        StateId state;
        std::size_t begin;  // in `pairs_`
        std::size_t end;
    };

    /// Most blocks are tiny, so the time goes to fetching them. Each line needs what the one before has fetched.
    void look_ahead(const std::deque<StateId>& queue) const {
        if (queue.size() > 8) {
            __builtin_prefetch(&blocks_[queue[8]]);
            __builtin_prefetch(&states_[blocks_[queue[5]].begin]);
            const Block& soon = blocks_[queue[2]];
            for (StateId place = soon.begin; place < std::min(soon.bottoms_end, soon.begin + 8); ++place) {
                __builtin_prefetch(graph_.edges(states_[place]).data());
            }
        }
    }

    bool spend(std::size_t work) {
        tick_();
        return (allowance_ -= static_cast<std::int64_t>(work)) >= 0;
    }

    StateId count_inert(StateId state) const {
        const auto stays = [&](Edge edge) { return block_of_[edge.target] == block_of_[state]; };
        return branching_ ? std::ranges::count_if(internal_edges(graph_.edges(state)), stays) : 0;
    }

    /// Moves a state that lies past the border to just before it.
    void pull(StateId state, StateId& border) {
        if (place_[state] >= border) {
            const StateId other = states_[border];
            states_[place_[other] = place_[state]] = other;
            states_[place_[state] = border++] = state;
        }
    }

    void enqueue(StateId id) {
        Block& block = blocks_[id];
        if (!block.is_waiting && block.dirty_end > block.begin && block.size() > 1) {
            block.is_waiting = true;
            waiting_[0].push_back(id);
        }
    }

    void mark(StateId state) {
        Block& block = blocks_[block_of_[state]];
        pull(state, block.dirty_end);
        if (inert_[state] == 0 && place_[state] >= block.bottoms_end) {
            pull(state, block.bottoms_end);
            block.cost += graph_.edges(state).size();
        }
        enqueue(block_of_[state]);
    }

    std::span<const std::uint64_t> steps_of(const Signed& entry) const {
        return std::span(pairs_).subspan(entry.begin, entry.end - entry.begin);
    }

    // The next three fill `parts_` and `part_ends_`, and return false if that costs more than is allowed now.

    bool group_bottoms(StateId id) {
        pairs_.clear();
        bottoms_.clear();
        for (StateId place = blocks_[id].begin; place < blocks_[id].bottoms_end; ++place) {
            __builtin_prefetch(graph_.edges(states_[place]).data());
        }
        for (StateId place = blocks_[id].begin; place < blocks_[id].bottoms_end; ++place) {
            tick_();
            const std::size_t begin = pairs_.size();
            for (const Edge edge : graph_.edges(states_[place])) {
                pairs_.push_back(pair_of(edge.label, block_of_[edge.target]));
            }
            sort_uniquely(pairs_, begin);
            bottoms_.push_back(
                {hash_of<std::uint64_t>(std::span(pairs_).subspan(begin)), states_[place], begin, pairs_.size()});
        }
        const auto before = [&](const Signed& a, const Signed& b) {
            return a.hash != b.hash ? a.hash < b.hash : std::ranges::lexicographical_compare(steps_of(a), steps_of(b));
        };
        std::ranges::sort(bottoms_, before);
        parts_.clear();
        part_ends_.assign(1, 0);
        for (std::size_t i = 0; i < bottoms_.size(); ++i) {
            parts_.push_back(bottoms_[i].state);
            if (i + 1 == bottoms_.size() || before(bottoms_[i], bottoms_[i + 1])) {
                if (branching_ && !take_along(id, steps_of(bottoms_[i]))) {
                    return false;
                }
                part_ends_.push_back(parts_.size());
            }
        }
        return true;
    }

    bool take_along(StateId id, std::span<const std::uint64_t> steps) {
        const auto is_covered = [&](Edge edge) {
            const std::uint64_t pair = pair_of(edge.label, block_of_[edge.target]);
            return pair == pair_of(tau, id) || std::ranges::binary_search(steps, pair);
        };
        return search_back(id, [&](StateId state, StateId hits) {
            return hits == inert_[state] && spend(graph_.edges(state).size()) &&
                   std::ranges::all_of(graph_.edges(state), is_covered);
        });
    }

    bool close_dirty(StateId id) {
        const Block& block = blocks_[id];
        if (!spend(block.dirty_end - block.begin)) {
            return false;
        }
        parts_.assign(&states_[block.begin], &states_[block.begin] + (block.dirty_end - block.begin));
        part_ends_.assign(1, 0);
        const bool done =
            search_back(id, [&](StateId state, StateId hits) { return hits == 1 && place_[state] >= block.dirty_end; });
        part_ends_.push_back(parts_.size());
        return done;
    }

    /// Extends the last part backwards over inert steps. `joins` is told how many of a state's lead into the part.
    template <class Joins>
    bool search_back(StateId id, const Joins& joins) {
        for (std::size_t i = part_ends_.back(); i < parts_.size() && spend(internal_sources_[parts_[i]].size()); ++i) {
            for (const StateId source : internal_sources_[parts_[i]]) {
                if (block_of_[source] != id) {
                    continue;
                }
                if (++hits_[source] == 1) {
                    touched_.push_back(source);
                }
                if (joins(source, hits_[source])) {
                    parts_.push_back(source);
                }
            }
        }
        for (; !touched_.empty(); touched_.pop_back()) {
            hits_[touched_.back()] = 0;
        }
        return allowance_ >= 0;
    }

    void split(StateId id) {
        Block rest = blocks_[id];
        rest.cost = 0;
        rest.is_waiting = false;
        const StateId first_new = blocks_.size();
        for (std::size_t part = 1; part < part_ends_.size(); ++part) {
            const StateId begin = rest.begin;
            for (std::size_t i = part_ends_[part - 1]; i < part_ends_[part]; ++i) {
                for (StateId* border : {&rest.dirty_end, &rest.bottoms_end, &rest.begin}) {
                    pull(parts_[i], *border);
                }
            }
            blocks_.push_back({begin, begin, begin, rest.begin});
        }
        if (rest.size() > 0) {
            blocks_.push_back(rest);
        }
        std::iter_swap(std::ranges::max_element(blocks_.begin() + first_new, blocks_.end(), {}, &Block::size),
                       blocks_.end() - 1);
        blocks_[id] = blocks_.back();
        blocks_.pop_back();

        parts_.clear();
        for (StateId fresh = first_new; fresh < blocks_.size(); ++fresh) {
            for (StateId place = blocks_[fresh].begin; place < blocks_[fresh].end; ++place) {
                block_of_[parts_.emplace_back(states_[place])] = fresh;
            }
            enqueue(fresh);
        }
        enqueue(id);
        tell_neighbours(id);
    }

    /// After the states in `parts_` have left block `old`.
    void tell_neighbours(StateId old) {
        for (const StateId state : parts_) {
            if (inert_[state] > 0 && std::exchange(inert_[state], count_inert(state)) != count_inert(state)) {
                mark(state);
            }
        }
        for (const StateId state : parts_) {
            tick_();
            for (const StateId source : internal_sources_[state]) {
                inert_[source] -= block_of_[source] == old ? 1 : 0;
                if (block_of_[source] != block_of_[state]) {
                    mark(source);
                }
            }
            for (const StateId source : other_sources_[state]) {
                mark(source);
            }
        }
    }

    const Graph& graph_;
    bool branching_;
    std::vector<StateId>& block_of_;
    Predecessors internal_sources_;
    Predecessors other_sources_;
    Ticker tick_;
    std::vector<Block> blocks_;
    std::vector<StateId> states_;
    std::vector<StateId> place_;
    std::vector<StateId> inert_;                   // how many inert steps each state has
    std::array<std::deque<StateId>, 26> waiting_;  // blocks, by the logarithm to base 4 of what they are known to cost
    std::int64_t allowance_ = 0;

    std::vector<std::uint64_t> pairs_;
    std::vector<Signed> bottoms_;
    std::vector<StateId> parts_;
    std::vector<std::size_t> part_ends_;
    std::vector<StateId> hits_;
    std::vector<StateId> touched_;
};

}  // namespace

void refine_by_changes(const Graph& graph, bool branching, Partition& partition, Budget& budget) {
    partition.count = Refiner(graph, branching, partition, budget).run();
}

}  // namespace lockstep::equivalence
