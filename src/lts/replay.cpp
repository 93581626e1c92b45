#include "lts/replay.hpp"

#include <algorithm>
#include <set>

namespace lockstep::lts {
namespace {

/// All runs that fit the labels so far, as a tree whose root is node 0.
class RunTree {
  public:
    RunTree(const System& system, Budget& budget, bool fills_in)
        : labels_(system.signature().labels), walker_(system), budget_(budget), fills_in_(fills_in) {
        nodes_.push_back({0, {.target = system.initial()}});
    }

    const State& state(std::size_t node) const { return nodes_[node].move.target; }

    /// The ends of the runs that go on from `ends` with this label.
    std::vector<std::size_t> follow(std::vector<std::size_t> ends, LabelId label) {
        std::vector<std::size_t> next;
        std::set<State> reached;
        std::set<State> filled_in;
        for (std::size_t i = 0; i < ends.size(); ++i) {
            budget_.poll();
            const std::size_t end = ends[i];
            std::vector<Move> moves = walker_.moves(state(end));
            const bool forced = fills_in_ && is_forced(moves, labels_);
            for (Move& move : moves) {
                const bool fits = move.label == label;
                if ((fits || forced) && (fits ? reached : filled_in).insert(move.target).second) {
                    (fits ? next : ends).push_back(nodes_.size());
                    nodes_.push_back({end, std::move(move)});
                }
            }
        }
        return next;
    }

    Run take_run_to(std::size_t node) {
        Run run{state(0), {}};
        for (; node != 0; node = nodes_[node].parent) {
            run.moves.push_back(std::move(nodes_[node].move));
        }
        std::ranges::reverse(run.moves);
        return run;
    }

  private:
    struct Node {
        std::size_t parent;
        Move move;
    };

    const Alphabet& labels_;
    Walker walker_;
    Budget& budget_;
    bool fills_in_;
    std::vector<Node> nodes_;
};

Replay replay_in(RunTree tree, std::span<const LabelId> labels, const std::function<bool(const State&)>& preferred) {
    std::vector<std::size_t> ends{0};
    std::size_t followed = 0;
    for (; followed < labels.size(); ++followed) {
        std::vector<std::size_t> next = tree.follow(ends, labels[followed]);
        if (next.empty()) {
            break;
        }
        ends = std::move(next);
    }
    const auto best =
        std::ranges::find_if(ends, [&](std::size_t end) { return !preferred || preferred(tree.state(end)); });
    return {tree.take_run_to(best != ends.end() ? *best : ends.front()), followed};
}

}  // namespace

Trace trace_of(const Run& run, const Alphabet& labels) {
    Trace trace;
    for (const Move& move : run.moves) {
        trace.push_back(labels[move.label].text);
    }
    return trace;
}

bool is_forced(std::span<const Move> moves, const Alphabet& labels) {
    if (moves.size() != 1) {
        return false;
    }
    const Direction direction = labels[moves.front().label].direction;
    return direction == Direction::output || direction == Direction::internal;
}

void take_forced_moves(Run& run, const System& system, Walker& walker, Budget& budget) {
    std::set<State> seen{run.last()};
    while (true) {
        budget.poll();
        std::vector<Move> moves = walker.moves(run.last());
        if (!is_forced(moves, system.signature().labels) || !seen.insert(moves.front().target).second) {
            return;
        }
        run.moves.push_back(std::move(moves.front()));
    }
}

Replay replay(const System& system, std::span<const LabelId> labels, Budget& budget,
              const std::function<bool(const State&)>& preferred) {
    return replay_in(RunTree(system, budget, true), labels, preferred);
}

std::optional<Run> replay_exactly(const System& system, std::span<const LabelId> labels, Budget& budget,
                                  const std::function<bool(const State&)>& preferred) {
    Replay found = replay_in(RunTree(system, budget, false), labels, preferred);
    return found.followed == labels.size() ? std::optional(std::move(found.run)) : std::nullopt;
}

}  // namespace lockstep::lts
