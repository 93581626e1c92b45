#include "base/team.hpp"
#include "base/text.hpp"
#include "equivalence/refine.hpp"
#include "equivalence/span_table.hpp"

namespace lockstep::equivalence {
namespace {

/// Stands for an inert step into a class of the new partition.
constexpr LabelId inert_label = UINT32_MAX;

/// A signature is a state's block, and then its steps that are not inert, as sorted pairs of a label and a block.
/// Inert steps follow the inductive signatures of Martens and Laveaux: a state joins the class of an inert successor
/// that can do all that it can, and otherwise those classes become part of its signature. So no signature is longer
/// than its state's list of edges.
class Rounds {
  public:
    Rounds(const Graph& graph, bool branching, Partition& partition, Budget& budget)
        : graph_(graph),
          branching_(branching),
          partition_(partition),
          budget_(budget),
          team_(budget.limits().threads),
          chunks_(std::size_t{8} * team_.size()),
          next_(graph.states()) {}

    void run() {
        is_shared_.assign(partition_.count, 0);
        for (const StateId block : partition_.block) {
            is_shared_[block] += static_cast<std::uint8_t>(is_shared_[block] < 2);
        }
        signatures_.clear();
        for (std::uint64_t first = 0; first < graph_.states(); first += chunks_.size() * chunk_states) {
            budget_.poll([&] { return "refining, " + counted(partition_.count, "block"); });
            const std::size_t count =
                std::min<std::size_t>(chunks_.size(), (graph_.states() - first + chunk_states - 1) / chunk_states);
            team_.for_each(count, [&](unsigned, std::size_t i) { describe(first + i * chunk_states, chunks_[i]); });
            for (std::size_t i = 0; i < count; ++i) {
                classify(first + i * chunk_states, chunks_[i]);
            }
        }
        partition_.block.swap(next_);
        partition_.count = signatures_.size();
    }

  private:
    static constexpr std::uint64_t chunk_states = 1024;

    struct alignas(64) Chunk {
        struct Entry {
            std::size_t end;
            std::uint32_t hash;
            bool has_inert;
        };

        std::vector<std::uint64_t> items;
        std::vector<Entry> entries;
    };

    /// A state that is alone in its block gets an empty signature.
    void describe(std::uint64_t first, Chunk& chunk) const {
        chunk.items.clear();
        chunk.entries.clear();
        const StateId* const block = partition_.block.data();
        for (std::uint64_t state = first; state < std::min<std::uint64_t>(first + chunk_states, graph_.states());
             ++state) {
            const std::size_t begin = chunk.items.size();
            bool has_inert = false;
            if (is_shared_[block[state]] > 1) {
                const std::uint64_t inert = branching_ ? pair_of(tau, block[state]) : UINT64_MAX;
                chunk.items.push_back(block[state]);
                for (const Edge edge : graph_.edges(state)) {
                    const std::uint64_t pair = pair_of(edge.label, block[edge.target]);
                    has_inert = has_inert || pair == inert;
                    if (pair != inert) {
                        chunk.items.push_back(pair);
                    }
                }
                sort_uniquely(chunk.items, begin + 1);
            }
            chunk.entries.push_back(
                {chunk.items.size(), hash_of<std::uint64_t>(std::span(chunk.items).subspan(begin)), has_inert});
        }
    }

    void classify(StateId state, const Chunk& chunk) {
        std::size_t begin = 0;
        for (std::size_t i = 0; i < chunk.entries.size(); ++i, ++state) {
            signatures_.prefetch(chunk.entries[std::min(i + 12, chunk.entries.size() - 1)].hash);
            const auto [end, hash, has_inert] = chunk.entries[i];
            const std::span<const std::uint64_t> signature = std::span(chunk.items).subspan(begin, end - begin);
            next_[state] = signature.empty() ? signatures_.add({})
                           : has_inert       ? class_with_inert_steps(state, signature)
                                             : signatures_.intern(signature, hash);
            begin = end;
        }
    }

    StateId class_with_inert_steps(StateId state, std::span<const std::uint64_t> own) {
        whole_.assign(own.begin(), own.end());
        for (const Edge edge : internal_edges(graph_.edges(state))) {
            if (partition_.block[edge.target] == partition_.block[state]) {
                whole_.push_back(pair_of(inert_label, next_[edge.target]));
            }
        }
        sort_uniquely(whole_, own.size());
        // Only the newest of those classes can have steps into all the others.
        const auto newest = static_cast<StateId>(whole_.back());
        const std::span<const std::uint64_t> theirs = signatures_[newest].subspan(1);
        const bool joins = std::all_of(whole_.begin() + 1, whole_.end() - 1,
                                       [&](std::uint64_t pair) { return std::ranges::binary_search(theirs, pair); });
        return joins ? newest : signatures_.intern(whole_);
    }

    const Graph& graph_;
    bool branching_;
    Partition& partition_;
    Budget& budget_;
    Team team_;
    std::vector<Chunk> chunks_;
    std::vector<StateId> next_;
    std::vector<std::uint8_t> is_shared_;  // the size of each block, counted up to 2
    SpanTable<std::uint64_t> signatures_;
    std::vector<std::uint64_t> whole_;
};

}  // namespace

bool refine_in_rounds(const Graph& graph, bool branching, Partition& partition, Budget& budget) {
    // A round gains much if it adds half as many blocks again, or a thirty-second of the states.
    constexpr int most_slow_rounds = 2;
    Rounds rounds(graph, branching, partition, budget);
    for (int slow = 0; slow < most_slow_rounds;) {
        const StateId before = partition.count;
        rounds.run();
        const StateId gain = partition.count - before;
        if (gain == 0 || partition.count == graph.states()) {
            return true;
        }
        slow += gain <= before / 2 && gain <= graph.states() / 32 ? 1 : 0;
    }
    return false;
}

}  // namespace lockstep::equivalence
