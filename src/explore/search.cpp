#include "explore/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/budget_use.hpp"
#include "base/machine.hpp"
#include "base/text.hpp"
#include "lts/deadlock.hpp"

namespace lockstep::explore {
namespace {

/// Of several equally good states the search always takes the least, whichever thread met it.
void keep_least(lts::State& least, lts::StateView state) {
    if (!state.empty() && (least.empty() || std::ranges::lexicographical_compare(state, least))) {
        least.assign(state.begin(), state.end());
    }
}

/// Large enough to spread the cost of a stage, small enough that the successors stay in the cache.
std::size_t batch_size_for(const lts::Signature& signature) {
    constexpr std::size_t most_words = std::size_t{1} << 19;
    std::size_t inputs = 0;  // in a machine that takes each of them everywhere
    for (lts::LabelId label = 0; signature.traits.ignores_inputs && label < signature.labels.size(); ++label) {
        inputs += signature.labels[label].direction == lts::Direction::input ? 1 : 0;
    }
    return std::clamp<std::size_t>(most_words / (signature.width() * (std::max(signature.rules.size(), inputs) + 1)), 1,
                                   lts::max_batch);
}

}  // namespace

struct alignas(64) Search::Worker {
    lts::Stepper stepper;
    lts::Steps steps;
    Insertion insertion;
    std::vector<lts::Predicate> predicates;  // for each goal that has a condition
    std::vector<lts::State> sighted;         // for each goal, the least state seen; empty if none
    std::vector<std::uint8_t> holds;
    std::vector<std::uint8_t> rule_used;
    std::uint64_t transitions = 0;

    void expand(std::span<const Word> batch) {
        steps.clear();
        stepper(batch, steps);
    }
};

Search::Search(const lts::System& system, Budget& budget, std::vector<Goal> goals, Keep keep)
    : system_(system),
      budget_(budget),
      goals_(std::move(goals)),
      traces_(goals_.size()),
      paths_(goals_.size()),
      width_(system.signature().width()),
      batch_size_(batch_size_for(system.signature())),
      layers_{0, 1},
      workers_(budget.limits().threads),
      team_(budget.limits().threads),
      store_(system.signature(), keep == Keep::graph) {
    store_.insert(system.initial(), worker(0).insertion);
    if (keep == Keep::graph) {
        builder_.emplace(system.signature().labels, batch_size_);
    }
}

Search::~Search() = default;

Search::Worker& Search::worker(unsigned member) {
    if (!workers_[member]) {
        auto made = std::make_unique<Worker>(Worker{.stepper = system_.stepper(), .steps = lts::Steps(width_)});
        for (const Goal& goal : goals_) {
            made->predicates.push_back(goal.condition != nullptr ? system_.predicate(*goal.condition) : nullptr);
        }
        made->sighted.resize(goals_.size());
        made->rule_used.resize(system_.signature().rules.size());
        workers_[member] = std::move(made);
    }
    return *workers_[member];
}

std::size_t Search::batches_in(std::size_t layer) const {
    return (layers_[layer + 1] - layers_[layer] + batch_size_ - 1) / batch_size_;
}

std::span<const Word> Search::batch_of(std::size_t layer, std::size_t index) const {
    const std::uint64_t first = layers_[layer] + index * batch_size_;
    return store_.states(first, std::min<std::uint64_t>(batch_size_, layers_[layer + 1] - first));
}

/// False if the store was full; then the batch must be visited again.
bool Search::visit(Worker& worker, std::size_t index, bool storing) {
    const std::size_t depth = expanded_layers();
    budget_.poll([&] {
        return fmt::format("{}, depth {}, {}", counted(states(), "state"), depth, format_bytes(resident_bytes()));
    });
    const BudgetUse use(budget_);
    const std::span<const Word> batch = batch_of(depth, index);
    worker.expand(batch);
    if (storing && store_.size() <= budget_.limits().max_states.value_or(UINT64_MAX)) {
        if (!store_.insert(worker.steps.targets(), worker.insertion)) {
            return false;
        }
        if (builder_) {
            builder_->record(index, batch.size() / width_, worker.steps, worker.insertion.numbers);
        }
    }
    if (store_.size() > alarm_at_ && alarm_at_.exchange(UINT64_MAX) != UINT64_MAX) {
        alarm_();
    }
    worker.transitions += worker.steps.size();
    for (const lts::Steps::Group& group : worker.steps.groups()) {
        if (group.rule != lts::no_rule) {
            worker.rule_used[group.rule] = 1;
        }
    }
    look_for_goals(worker, batch);
    return true;
}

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

void Search::advance() {
    std::vector<std::size_t> left(batches_in(expanded_layers()));
    std::iota(left.begin(), left.end(), 0);
    if (builder_) {
        builder_->start_layer(left.size());
    }

    // When no more states can be stored the layer is still searched to its end, so that what is found in it does
    // not depend on how the threads shared it.
    constexpr std::size_t done = SIZE_MAX;
    std::optional<std::string> stopped;
    while (true) {
        std::atomic<bool> full = false;
        team_.for_each(left.size(), [&](unsigned member, std::size_t i) {
            if (!full && visit(worker(member), left[i], !stopped)) {
                left[i] = done;
            } else {
                full = true;
            }
        });
        if (!full) {
            break;
        }
        std::erase(left, done);
        stopped = until_stopped([&] { store_.grow(team_, budget_); });
    }
    trace_new_goals();
    budget_.require_states(store_.size());
    if (stopped) {
        throw Stopped(*stopped);
    }
    if (builder_) {
        builder_->finish_layer(store_.size(), budget_);
    }
    layers_.push_back(store_.size());
}

void Search::finish() {
    while (!complete()) {
        advance();
    }
}

void Search::when_past(std::uint64_t states, std::function<void()> call) {
    alarm_ = std::move(call);
    alarm_at_ = states;
}

void Search::trace_new_goals() {
    for (std::size_t goal = 0; goal < goals_.size(); ++goal) {
        lts::State least;
        for (const auto& member : workers_) {
            if (member) {
                keep_least(least, std::exchange(member->sighted[goal], {}));
            }
        }
        if (!least.empty()) {
            traces_[goal] = goals_[goal].traced ? trace_back(std::move(least), paths_[goal]) : lts::Trace();
        }
    }
}

/// States keep no parent. Instead each earlier layer is expanded once more, which needs no hashing and no memory.
lts::Trace Search::trace_back(lts::State state, std::vector<lts::State>& path) {
    lts::Trace trace(expanded_layers());
    path.resize(trace.size());
    lts::Walker walker(system_);
    for (std::size_t layer = trace.size(); layer-- > 0;) {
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

std::uint64_t Search::states() const {
    return std::min(store_.size(), budget_.limits().max_states.value_or(UINT64_MAX));
}

Extent Search::extent(std::optional<std::string> stopped) const {
    std::uint64_t transitions = 0;
    for (const auto& member : workers_) {
        transitions += member ? member->transitions : 0;
    }
    return {states(), transitions, complete(), std::move(stopped)};
}

bool Search::has_met(std::size_t mark) const {
    return std::ranges::any_of(workers_, [&](const auto& member) {
        return member && mark / 64 < member->steps.marks.size() &&
               (member->steps.marks[mark / 64] >> mark % 64 & 1) != 0;
    });
}

bool Search::has_used(lts::RuleId rule) const {
    return std::ranges::any_of(workers_, [&](const auto& member) { return member && member->rule_used[rule]; });
}

lts::Graph build_graph(const lts::System& system, Budget& budget) {
    Search search(system, budget, {}, Keep::graph);
    search.finish();
    return search.take_graph();
}

}  // namespace lockstep::explore
