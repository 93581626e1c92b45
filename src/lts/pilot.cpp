#include "lts/pilot.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <queue>
#include <ranges>
#include <tuple>
#include <utility>

#include "base/text.hpp"

namespace lockstep::lts {
namespace {

void require_few_ticks(std::uint64_t ticks) {
    if (ticks > max_ticks) {
        throw Stopped("at the limit of " + counted(max_ticks, "tick") + " with a timer running");
    }
}

}  // namespace

bool has_failed(const System& system, StateView state) {
    const std::optional<std::size_t> error = system.signature().traits.error;
    return error && system.values(state)[*error] != 0;
}

const State& last_sound(const Run& run, const System& system) {
    std::size_t steps = run.moves.size();
    while (steps > 0 && has_failed(system, run.after(steps))) {
        --steps;
    }
    return run.after(steps);
}

/// Depth first within a macro-step, whose micro-steps may have very many orders, and breadth first over the macro-steps
/// that start by themselves, which may go on for ever.
class Pilot::Search {
  public:
    Search(Pilot& pilot, std::span<const Cue> cues) : pilot_(pilot), cues_(cues) {}

    std::vector<std::size_t> extend(Run& run) {
        add({.move = {.target = run.last()}});
        while (!open_.empty() && nodes_[best_].cue < cues_.size()) {
            pilot_.budget_.poll();
            const std::size_t id = std::get<4>(open_.top());
            open_.pop();
            if (seen_.emplace(nodes_[id].cue, nodes_[id].ticks, nodes_[id].move.target).second) {
                pilot_.budget_.require_states(seen_.size());
                expand(id);
            }
        }
        return take_path(run);
    }

  private:
    struct Node {
        std::size_t parent = 0;
        Move move;
        bool has_moved = true;
        bool is_match = false;  // of its parent's cue
        bool is_choice = false;
        std::size_t cue = 0;      // how many are done
        std::uint64_t ticks = 0;  // of the next one
        std::uint64_t all_ticks = 0;
        std::int64_t overtaken = 0;    // timers that were due when an input came
        std::int64_t spontaneous = 0;  // macro-steps since the last cue
    };

    void add(Node node) {
        open_.emplace(-node.overtaken, node.cue, node.ticks, -node.spontaneous, nodes_.size());
        nodes_.push_back(std::move(node));
    }

    void expand(std::size_t id) {
        const Node node = nodes_[id];
        if (node.cue == cues_.size()) {
            best_ = id;
            return;
        }
        const Cue& cue = cues_[node.cue];
        const State& state = node.move.target;
        const std::vector<Move> moves = pilot_.walker_.moves(state);
        const Phase phase = pilot_.phase(state, moves);
        note_progress(id, phase, moves);

        Node child = node;
        child.parent = id;
        child.has_moved = child.is_match = child.is_choice = false;
        if (cue.ticks && phase == Phase::resting) {
            const auto tick = std::ranges::find(moves, cue.label, &Move::label);
            if (node.ticks == *cue.ticks || tick == moves.end() || tick->target == state) {
                add(past_cue(child));
            }
        }
        child.has_moved = true;
        const auto own = std::ranges::count_if(moves, [&](const Move& move) { return pilot_.is_own(state, move); });
        const auto fitting = std::ranges::count(moves, cue.label, &Move::label);
        for (const Move& move : std::views::reverse(moves)) {
            child.move = move;
            const bool is_own = pilot_.is_own(state, move);
            if (is_own) {
                Node filled = child;
                filled.is_choice = own > 1 || (phase == Phase::resting && moves.size() > 1);
                filled.spontaneous += phase == Phase::resting ? 1 : 0;
                add(std::move(filled));
            }
            if (move.label == cue.label && !cue.ticks) {
                const bool overtakes = phase == Phase::due && !is_own;
                Node matched = past_cue(child);
                matched.is_choice = fitting > 1 || overtakes;
                matched.overtaken += overtakes ? 1 : 0;
                add(std::move(matched));
            } else if (move.label == cue.label && node.ticks < *cue.ticks && move.target != state) {
                add(after_tick(child, *cue.ticks));
            }
        }
    }

    static Node past_cue(Node node) {
        node.is_match = true;
        node.ticks = 0;
        node.spontaneous = 0;
        ++node.cue;
        return node;
    }

    static Node after_tick(Node node, std::uint64_t wanted) {
        require_few_ticks(++node.all_ticks);
        node.is_match = true;
        return ++node.ticks == wanted ? past_cue(std::move(node)) : node;
    }

    /// A refused input is best seen at rest, and a refused output beside the one that is due.
    void note_progress(std::size_t id, Phase phase, std::span<const Move> moves) {
        const auto is_output = [&](LabelId label) { return pilot_.labels_[label].direction == Direction::output; };
        const Cue& cue = cues_[nodes_[id].cue];
        const bool is_beside =
            !cue.ticks && is_output(cue.label) && std::ranges::any_of(moves, is_output, &Move::label);
        const int fit = is_beside ? 2 : phase == Phase::resting ? 1 : 0;
        const std::tuple progress{nodes_[id].cue, nodes_[id].ticks, fit};
        if (progress > progress_ || (progress == progress_ && fit == 0)) {
            progress_ = progress;
            best_ = id;
        }
    }

    std::vector<std::size_t> take_path(Run& run) {
        std::vector<std::size_t> path;
        for (std::size_t id = best_; id != 0; id = nodes_[id].parent) {
            path.push_back(id);
        }
        std::vector<std::size_t> starts;
        for (const std::size_t id : std::views::reverse(path)) {
            Node& node = nodes_[id];
            if (node.is_match && starts.size() == nodes_[node.parent].cue) {
                starts.push_back(run.moves.size());
            }
            if (node.has_moved) {
                run.moves.push_back(std::move(node.move));
            }
            if (node.is_choice) {
                pilot_.choices_.push_back(run.moves.size());
            }
        }
        starts.resize(nodes_[best_].cue);
        return starts;
    }

    Pilot& pilot_;
    std::span<const Cue> cues_;
    std::vector<Node> nodes_;
    std::priority_queue<std::tuple<std::int64_t, std::size_t, std::uint64_t, std::int64_t, std::size_t>> open_;
    absl::flat_hash_set<std::tuple<std::size_t, std::uint64_t, State>> seen_;
    std::size_t best_ = 0;
    std::tuple<std::size_t, std::uint64_t, int> progress_;
};

Pilot::Pilot(const System& system, Budget& budget)
    : system_(system),
      labels_(system.signature().labels),
      budget_(budget),
      walker_(system),
      clock_(Clock::of(labels_)) {}

bool Pilot::is_idle(const State& state, const Move& move) const {
    return labels_[move.label].direction == Direction::internal && move.target == state;
}

bool Pilot::is_own(const State& state, const Move& move) const {
    return labels_[move.label].direction >= Direction::output && !is_idle(state, move);
}

Pilot::Phase Pilot::phase(const State& state, std::span<const Move> moves) const {
    const std::optional<std::size_t> stable = system_.signature().traits.stable;
    if (!moves.empty() && (labels_[moves.front().label].direction == Direction::output ||
                           (stable && system_.values(state)[*stable] == 0))) {
        return Phase::busy;
    }
    const bool is_due = clock_ && std::ranges::count(moves, clock_->label(), &Move::label) == 0 &&
                        std::ranges::any_of(moves, [&](const Move& move) { return is_own(state, move); });
    return is_due ? Phase::due : Phase::resting;
}

std::vector<std::size_t> Pilot::follow(Run& run, std::span<const Cue> cues) { return Search(*this, cues).extend(run); }

bool Pilot::settle(Run& run) {
    const Cue no_time{0, 0};
    return !follow(run, {&no_time, 1}).empty();
}

void Pilot::take_forced(Run& run, Phase last) {
    absl::flat_hash_set<State> seen{run.last()};
    while (true) {
        budget_.poll();
        std::vector<Move> moves = walker_.moves(run.last());
        if (phase(run.last(), moves) > last) {
            return;
        }
        std::erase_if(moves, [&](const Move& move) { return !is_own(run.last(), move); });
        if (moves.size() != 1 || !seen.insert(moves.front().target).second) {
            return;
        }
        run.moves.push_back(std::move(moves.front()));
    }
}

bool Pilot::wait_for_timer(Run& run) {
    const std::size_t before = run.moves.size();
    while (clock_) {
        budget_.poll();
        std::vector<Move> moves = walker_.moves(run.last());
        const auto tick = std::ranges::find(moves, clock_->label(), &Move::label);
        if (tick == moves.end() || tick->target == run.last()) {
            break;
        }
        require_few_ticks(++ticks_waited_);
        run.moves.push_back(std::move(*tick));
    }
    return run.moves.size() > before;
}

std::vector<std::size_t> Pilot::take_choices() { return std::exchange(choices_, {}); }

}  // namespace lockstep::lts
