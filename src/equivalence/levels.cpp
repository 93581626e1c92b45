#include "equivalence/levels.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <array>
#include <map>
#include <numeric>
#include <utility>

namespace lockstep::equivalence {
namespace {

using Level = std::uint32_t;

/// The partitions of all levels so far. A block keeps its number until it splits, and then its largest part does.
class Levels {
  public:
    Levels(const Graph& graph, bool branching, Budget& budget)
        : graph_(graph),
          branching_(branching),
          sources_(graph, tau, UINT32_MAX, budget),
          internal_sources_(graph, branching ? tau : 1, tau, budget),
          tick_(budget, "explaining the difference"),
          block_of_(graph.states()),
          states_(graph.states()),
          is_dirty_(graph.states()),
          blocks_{{0, 0, 0, graph.states()}} {
        std::iota(states_.begin(), states_.end(), 0);
        place_ = dirty_ = states_;
    }

    Level depth() const { return depth_; }
    std::uint64_t work() const { return work_; }

    StateId block_at(StateId state, Level level) const {
        StateId block = block_of_[state];
        for (; blocks_[block].birth > level; block = blocks_[block].parent) {
        }
        return block;
    }

    /// The first level at which two states are in different blocks.
    Level parting(StateId a, StateId b) const {
        Level level = 0;
        for (a = block_of_[a], b = block_of_[b]; a != b;) {
            StateId& younger = blocks_[a].birth > blocks_[b].birth ? a : b;
            level = blocks_[younger].birth;
            younger = blocks_[younger].parent;
        }
        return level;
    }

    /// The steps that a state has at a level, after inert ones if branching: one edge for each label and block.
    std::vector<Edge> steps(StateId state, Level level) {
        const StateId home = block_at(state, level);
        std::vector<Edge> found;
        std::vector<StateId> inert{state};
        absl::flat_hash_set<StateId> seen;
        for (std::size_t i = 0; i < inert.size(); ++i) {
            tick_();
            work_ += graph_.edges(inert[i]).size() + 1;
            for (const Edge edge : graph_.edges(inert[i])) {
                if (!branching_ || edge.label != tau || block_at(edge.target, level) != home) {
                    found.push_back(edge);
                } else if (seen.insert(edge.target).second) {
                    inert.push_back(edge.target);
                }
            }
        }
        const auto pair = [&](Edge edge) { return pair_of(edge.label, block_at(edge.target, level)); };
        std::ranges::sort(found, {}, pair);
        found.erase(std::ranges::unique(found, {}, pair).begin(), found.end());
        return found;
    }

    /// Adds a level, unless that goes past `most_work`. Only states near the last changes can split off.
    bool deepen(std::uint64_t most_work) {
        std::map<StateId, std::map<std::vector<std::uint64_t>, std::vector<StateId>>> groups;
        for (const StateId state : dirty_) {
            is_dirty_[state] = 0;
            std::vector<std::uint64_t> signature;
            for (const Edge edge : steps(state, depth_)) {
                signature.push_back(pair_of(edge.label, block_of_[edge.target]));
            }
            groups[block_of_[state]][std::move(signature)].push_back(state);
            if (work_ > most_work) {
                return false;
            }
        }
        ++depth_;
        dirty_.clear();
        const StateId first_new = blocks_.size();
        for (const auto& [block, parts] : groups) {
            split(block, parts);
        }
        for (StateId block = first_new; block < blocks_.size(); ++block) {
            for (StateId place = blocks_[block].begin; place < blocks_[block].end; ++place) {
                mark_around(states_[place]);
            }
        }
        for (std::size_t next = 0; next < dirty_.size();) {
            const StateId state = dirty_[next++];
            for (const StateId source : internal_sources_[state]) {
                if (block_of_[source] == block_of_[state]) {
                    mark(source);
                }
            }
        }
        return true;
    }

  private:
    struct Block {
        StateId parent;
        Level birth;
        StateId begin;  // in `states_`
        StateId end;
    };

    void mark(StateId state) {
        const Block& block = blocks_[block_of_[state]];
        if (block.end - block.begin > 1 && std::exchange(is_dirty_[state], 1) == 0) {
            dirty_.push_back(state);
        }
    }

    /// Marks the states that have a new step now that this one has changed blocks. Under branching its whole block is
    /// looked at again, since inert steps may have been lost.
    void mark_around(StateId state) {
        if (branching_) {
            mark(state);
        }
        for (const StateId source : sources_[state]) {
            mark(source);
        }
    }

    void split(StateId id, const std::map<std::vector<std::uint64_t>, std::vector<StateId>>& parts) {
        std::vector<Block> pieces;
        Block rest{id, depth_, blocks_[id].begin, blocks_[id].end};
        for (const auto& [signature, members] : parts) {
            pieces.push_back({id, depth_, rest.begin, static_cast<StateId>(rest.begin + members.size())});
            for (const StateId state : members) {
                const StateId other = states_[rest.begin];
                states_[place_[other] = place_[state]] = other;
                states_[place_[state] = rest.begin++] = state;
            }
        }
        pieces.push_back(rest);
        const Block* const largest =
            &*std::ranges::max_element(pieces, {}, [](const Block& b) { return b.end - b.begin; });
        blocks_[id].begin = largest->begin;
        blocks_[id].end = largest->end;
        for (const Block& piece : pieces) {
            if (&piece != largest && piece.end > piece.begin) {
                for (StateId place = piece.begin; place < piece.end; ++place) {
                    block_of_[states_[place]] = blocks_.size();
                }
                blocks_.push_back(piece);
            }
        }
    }

    const Graph& graph_;
    bool branching_;
    Predecessors sources_;
    Predecessors internal_sources_;
    Ticker tick_;
    std::vector<StateId> block_of_;
    std::vector<StateId> states_;
    std::vector<StateId> place_;
    std::vector<StateId> dirty_;
    std::vector<std::uint8_t> is_dirty_;
    std::vector<Block> blocks_;
    Level depth_ = 0;
    std::uint64_t work_ = 0;
};

/// The formula for two states holds in the whole block of the first at the level where they part, and fails in the
/// whole block of the second.
class Builder {
  public:
    Builder(Levels& levels, const Graph& graph, Distinction::Kind kind) : levels_(levels), graph_(graph), kind_(kind) {}

    std::optional<Distinction> build(StateId holds, StateId fails, std::uint64_t most_work) {
        node_for(holds, fails);
        Distinction formula;
        while (formula.nodes.size() < pairs_.size()) {
            if (levels_.work() > most_work) {
                return std::nullopt;
            }
            const auto [first, second] = pairs_[formula.nodes.size()];
            formula.nodes.push_back(explain(first, second));
        }
        return formula;
    }

  private:
    Distinction::Id node_for(StateId holds, StateId fails) {
        const Level level = levels_.parting(holds, fails);
        const auto [entry, added] =
            ids_.try_emplace({levels_.block_at(holds, level), levels_.block_at(fails, level), level}, pairs_.size());
        if (added) {
            pairs_.emplace_back(holds, fails);
        }
        return entry->second;
    }

    /// Formulas that hold in one state and between them fail in all the others. One that parts early often serves
    /// several.
    std::vector<Distinction::Id> excluding(StateId holds, std::vector<StateId> others) {
        std::ranges::stable_sort(others, {}, [&](StateId other) { return levels_.parting(holds, other); });
        std::vector<Distinction::Id> ids;
        absl::flat_hash_set<Distinction::Id> seen;
        for (const StateId other : others) {
            if (const Distinction::Id id = node_for(holds, other); seen.insert(id).second) {
                ids.push_back(id);
            }
        }
        return ids;
    }

    static std::vector<StateId> targets(const std::vector<Edge>& steps, LabelId label) {
        std::vector<StateId> states;
        std::ranges::transform(edges_with(steps, label), std::back_inserter(states), &Edge::target);
        return states;
    }

    /// Takes the step of either state that the other lacks, and has the fewest answers to.
    Distinction::Node explain(StateId holds, StateId fails) {
        const Level level = levels_.parting(holds, fails) - 1;
        const std::array steps{levels_.steps(holds, level), levels_.steps(fails, level)};
        const auto pair = [&](Edge edge) { return pair_of(edge.label, levels_.block_at(edge.target, level)); };
        std::size_t fewest = SIZE_MAX;
        std::size_t side = 0;
        Edge step{};
        for (const std::size_t own : {0, 1}) {
            for (const Edge edge : steps[own]) {
                const std::size_t answers = edges_with(steps[1 - own], edge.label).size();
                if (answers < fewest && !std::ranges::binary_search(steps[1 - own], pair(edge), {}, pair)) {
                    std::tie(fewest, side, step) = std::tuple(answers, own, edge);
                }
            }
        }
        const std::vector<Edge>& answers = steps[1 - side];
        Distinction::Node node{kind_, side == 1, step.label, {}, {}};
        std::vector<StateId> wrong = targets(answers, step.label);
        if (kind_ == Distinction::Kind::until) {
            node.guard = excluding(holds, targets(answers, tau));
            if (step.label == tau) {
                wrong.push_back(holds);
            } else if (step.label == divergence_label(graph_)) {
                node.kind = Distinction::Kind::diverge;
            }
        }
        node.after = excluding(step.target, wrong);
        return node;
    }

    Levels& levels_;
    const Graph& graph_;
    Distinction::Kind kind_;
    std::vector<std::pair<StateId, StateId>> pairs_;
    absl::flat_hash_map<std::tuple<StateId, StateId, Level>, Distinction::Id> ids_;
};

}  // namespace

std::optional<Distinction> distinguish(const Rooted& quotient, Relation bisimulation, std::size_t most_levels,
                                       std::uint64_t most_work, Budget& budget) {
    using Kind = Distinction::Kind;
    const Kind kind = bisimulation == Relation::strong ? Kind::step
                      : bisimulation == Relation::weak ? Kind::weak_step
                                                       : Kind::until;
    Levels levels(quotient.graph, kind == Kind::until, budget);
    while (levels.parting(quotient.roots[0], quotient.roots[1]) == 0) {
        if (levels.depth() >= std::min<std::size_t>(most_levels, quotient.graph.states()) ||
            !levels.deepen(most_work)) {
            return std::nullopt;
        }
    }
    return Builder(levels, quotient.graph, kind).build(quotient.roots[0], quotient.roots[1], 2 * most_work);
}

}  // namespace lockstep::equivalence
