// Finding the goals of a search, and the traces to them.

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "base/ranks.hpp"
#include "explore/search_worker.hpp"
#include "lts/deadlock.hpp"

namespace lockstep::explore {

void Search::find_deadlocks(Worker& worker, std::span<const Word> batch) const {
    const lts::Signature& signature = system_.signature();
    const lts::Steps& steps = worker.steps;
    std::uint8_t* const holds = worker.holds.data();
    if (signature.traits.ignores_inputs) {
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const std::uint32_t source = steps.sources()[i];
            if (holds[source] != 0 && !lts::is_ignored(signature, batch.subspan(source * width_, width_),
                                                       steps.labels()[i], steps.target(i))) {
                holds[source] = 0;
            }
        }
    } else {
        for (const std::uint32_t source : steps.sources()) {
            holds[source] = 0;
        }
    }
    for (std::size_t i = 0; signature.traits.error && i < worker.holds.size(); ++i) {
        if (holds[i] != 0 && system_.values(batch.subspan(i * width_, width_))[*signature.traits.error] != 0) {
            holds[i] = 0;
        }
    }
}

void Search::look_for_goals(Worker& worker, std::span<const Word> batch) {
    for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
        if (traces_[goal]) {
            continue;
        }
        worker.holds.assign(batch.size() / width_, 1);
        const std::uint8_t* const holds = worker.holds.data();
        if (worker.predicates[goal]) {
            worker.predicates[goal](batch, worker.holds);
        } else {
            find_deadlocks(worker, batch);
        }
        const std::uint8_t wanted = goals_[goal].wanted ? 1 : 0;
        const auto* const end = holds + worker.holds.size();
        for (const auto* at = std::find(holds, end, wanted); at != end; ++at) {
            if (*at == wanted) {
                keep_least(worker.sighted[goal], batch.subspan((at - holds) * width_, width_));
            }
        }
    }
}

lts::State Search::take_sighted(std::size_t goal) {
    lts::State least;
    for (const auto& member : workers_) {
        if (member) {
            keep_least(least, std::exchange(member->sighted[goal], {}));
        }
    }
    return least;
}

void Search::trace_new_goals() {
    for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
        if (lts::State least = take_sighted(goal); !least.empty()) {
            sightings_[goal] = {expanded_layers(), least};
            traces_[goal] = goals_[goal].traced ? trace_back(std::move(least), paths_[goal]) : lts::Trace();
        }
    }
}

/// States keep no parent. Instead the layer is expanded once more, which needs no hashing and no memory.
lts::State Search::least_parent(const lts::State& state, std::size_t layer) {
    std::vector<lts::State> parents(workers_.size());
    team_.for_each(batches_in(layer), [&](unsigned member, std::size_t index) {
        budget_.poll([&] { return fmt::format("tracing back, depth {}", layer); });
        const std::span<const Word> batch = batch_of(layer, index);
        Worker& mine = worker(member);
        mine.expand(batch);
        const std::span<const Word> targets = mine.steps.targets();
        const Word first = state.front();
        for (std::size_t at = 0, width = width_; at < targets.size(); at += width) {
            if (targets[at] == first && std::ranges::equal(targets.subspan(at, width), state)) [[unlikely]] {
                keep_least(parents[member], batch.subspan(mine.steps.sources()[at / width] * width, width));
            }
        }
    });
    lts::State parent;
    for (const lts::State& candidate : parents) {
        keep_least(parent, candidate);
    }
    if (venue_.ranks != nullptr) {
        for (const PacketView candidate : venue_.ranks->gather(parent)) {
            keep_least(parent, candidate);
        }
    }
    return parent;
}

lts::Trace Search::trace_back(lts::State state, std::vector<lts::State>& path) {
    lts::Trace trace(expanded_layers());
    path.resize(trace.size());
    lts::Walker walker(system_);
    for (std::size_t layer = trace.size(); layer-- > 0;) {
        lts::State parent = least_parent(state, layer);
        const std::vector<lts::Move> moves = walker.moves(parent);
        const auto move = std::ranges::find(moves, state, &lts::Move::target);
        if (move == moves.end()) {
            throw std::logic_error("a stored state has no parent");
        }
        trace[layer] = system_.signature().labels[move->label].text;
        path[layer] = std::exchange(state, std::move(parent));
    }
    return trace;
}

}  // namespace lockstep::explore
