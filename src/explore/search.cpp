#include "explore/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <numeric>
#include <stdexcept>
#include <utility>

#include "base/budget_use.hpp"
#include "base/machine.hpp"
#include "base/ranks.hpp"
#include "base/text.hpp"
#include "explore/checkpoint.hpp"
#include "explore/search_worker.hpp"

namespace lockstep::explore {
namespace {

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

bool has_bit(std::span<const Word> bits, std::size_t place) {
    return place / 64 < bits.size() && (bits[place / 64] >> place % 64 & 1) != 0;
}

void add_bits(std::vector<Word>& bits, std::span<const Word> more) {
    bits.resize(std::max(bits.size(), more.size()));
    std::ranges::transform(more, bits, bits.begin(), std::bit_or());
}

}  // namespace

Search::Search(const lts::System& system, Budget& budget, std::vector<Goal> goals, Keep keep, Venue venue)
    : system_(system),
      budget_(budget),
      goals_(std::move(goals)),
      venue_(venue),
      sightings_(goals_.size()),
      traces_(goals_.size()),
      paths_(goals_.size()),
      width_(system.signature().width()),
      batch_size_(batch_size_for(system.signature())),
      workers_(budget.limits().threads),
      team_(budget.limits().threads),
      store_(system.signature(), keep == Keep::graph) {
    const lts::State initial = system.initial();
    if (venue.ranks == nullptr || owner_of(initial.data(), width_, venue.ranks->size()) == rank()) {
        store_.insert(initial, worker(0).insertion);
    }
    layers_ = {0, store_.size()};
    elsewhere_.states = 1 - store_.size();
    if (keep == Keep::graph) {
        if (venue.ranks != nullptr) {
            throw std::logic_error("ranks cannot keep a graph");
        }
        builder_.emplace(system.signature().labels, batch_size_);
    }
}

Search::~Search() = default;

Search::Worker& Search::worker(unsigned member) {
    if (!workers_[member]) {
        auto made = std::make_unique<Worker>(Worker{
            system_.stepper(), lts::Steps(width_), {width_, venue_.ranks != nullptr ? venue_.ranks->size() : 1}});
        for (const Goal& goal : goals_) {
            made->predicates.push_back(goal.condition != nullptr ? system_.predicate(*goal.condition)
                                       : goal.test != nullptr    ? goal.test(system_)
                                                                 : nullptr);
        }
        made->sighted.resize(goals_.size());
        made->rules_used.resize((system_.signature().rules.size() + 63) / 64);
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

unsigned Search::rank() const { return venue_.ranks != nullptr ? venue_.ranks->rank() : 0; }

std::string Search::describe() const {
    return fmt::format("{}, depth {}, {}{}", counted(states(), "state"), expanded_layers(),
                       format_bytes(resident_bytes()), venue_.ranks != nullptr ? " a rank" : "");
}

/// False if `keep_steps` found the store full; then the batch must be visited again.
bool Search::visit(Worker& worker, std::size_t index, const std::function<bool(Worker&)>& keep_steps) {
    budget_.poll([&] { return describe(); });
    const BudgetUse use(budget_);
    const std::span<const Word> batch = batch_of(expanded_layers(), index);
    worker.expand(batch);
    if (!keep_steps(worker)) {
        return false;
    }
    if (store_.size() > alarm_at_ && alarm_at_.exchange(UINT64_MAX) != UINT64_MAX) {
        alarm_();
    }
    worker.transitions += worker.steps.size();
    for (const lts::Steps::Group& group : worker.steps.groups()) {
        if (group.rule != lts::no_rule) {
            worker.rules_used[group.rule / 64] |= Word{1} << group.rule % 64;
        }
    }
    look_for_goals(worker, batch);
    return true;
}

/// Shares out the tasks. One that finds the store full returns false, and is run again once the store has grown, or
/// once `stopped` says why it cannot.
void Search::with_room(std::size_t count, std::optional<std::string>& stopped,
                       const std::function<bool(Worker&, std::size_t)>& task) {
    constexpr std::size_t done = SIZE_MAX;
    std::vector<std::size_t> left(count);
    std::iota(left.begin(), left.end(), 0);
    while (true) {
        std::atomic<bool> full = false;
        team_.for_each(left.size(), [&](unsigned member, std::size_t i) {
            if (!full && task(worker(member), left[i])) {
                left[i] = done;
            } else {
                full = true;
            }
        });
        if (!full) {
            return;
        }
        std::erase(left, done);
        stopped = until_stopped([&] { store_.grow(team_, budget_); });
    }
}

/// When no more states can be stored the layer is still searched to its end, so that what is found in it does not
/// depend on how the threads shared it. Returns why they could not.
std::optional<std::string> Search::expand_layer() {
    const std::size_t batches = batches_in(expanded_layers());
    if (builder_) {
        builder_->start_layer(batches);
    }
    std::optional<std::string> stopped;
    with_room(batches, stopped, [&](Worker& worker, std::size_t index) {
        if (stopped || !has_room_for_more()) {
            return visit(worker, index, [](Worker&) { return true; });
        }
        return visit(worker, index, [this, index](Worker& mine) {
            const bool fits = store_.insert(mine.steps.targets(), mine.insertion);
            if (fits && builder_) {
                builder_->record(index, batch_of(expanded_layers(), index).size() / width_, mine.steps,
                                 mine.insertion.numbers);
            }
            return fits;
        });
    });
    return stopped;
}

void Search::add_layer() {
    Checkpoint* const checkpoint = venue_.checkpoint;
    const bool restores = checkpoint != nullptr && expanded_layers() < checkpoint->layers();
    std::optional<std::string> stopped;
    if (restores) {
        restore_layer();
    } else {
        store_.index(team_, budget_);
        stopped = venue_.ranks != nullptr ? expand_layer_on_ranks() : expand_layer();
    }
    bool saves = checkpoint != nullptr && checkpoint->is_due();
    if (venue_.ranks != nullptr) {
        compare_notes(stopped, saves);
    }
    trace_new_goals();
    budget_.require_states(stored());
    if (stopped) {
        throw Stopped(*stopped);
    }
    if (builder_ && !restores) {
        builder_->finish_layer(store_.size(), budget_);
    }
    if (checkpoint != nullptr) {
        transitions_after_.push_back(own_transitions() + elsewhere_.transitions);
    }
    layers_.push_back(store_.size());
    is_complete_ = std::exchange(stored_before_, stored()) == stored();
    if (checkpoint != nullptr && !restores && (saves || is_complete_)) {
        save();
    }
}

void Search::advance() {
    if (!venue_) {
        add_layer();
    } else if (const std::optional<std::string> stopped = until_stopped([&] { add_layer(); })) {
        stop(*stopped);
        throw Stopped(*stopped);
    }
}

void Search::stop(const std::string& reason) {
    if (std::exchange(has_stopped_, true)) {
        return;
    }
    if (venue_.ranks != nullptr) {
        venue_.ranks->call_off(reason);
    }
    if (venue_.checkpoint != nullptr) {
        until_stopped([&] { save(); });
    }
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

std::uint64_t Search::states() const { return std::min(stored(), budget_.limits().max_states.value_or(UINT64_MAX)); }

std::uint64_t Search::own_transitions() const {
    std::uint64_t transitions = 0;
    for (const auto& member : workers_) {
        transitions += member ? member->transitions : 0;
    }
    return transitions;
}

Extent Search::extent(std::optional<std::string> stopped) const {
    return {states(), own_transitions() + elsewhere_.transitions, complete(), std::move(stopped)};
}

bool Search::has_met(std::size_t mark) const {
    return std::ranges::any_of(workers_,
                               [&](const auto& member) { return member && has_bit(member->steps.marks, mark); });
}

bool Search::has_used(lts::RuleId rule) const {
    return std::ranges::any_of(workers_,
                               [&](const auto& member) { return member && has_bit(member->rules_used, rule); });
}

void Search::pack_usage(Packer& out) const {
    std::vector<Word> marks;
    std::vector<Word> rules;
    for (const auto& member : workers_) {
        if (member) {
            add_bits(marks, member->steps.marks);
            add_bits(rules, member->rules_used);
        }
    }
    out.words(marks).words(rules);
}

void Search::add_usage(Unpacker& in) {
    add_bits(worker(0).steps.marks, in.words());
    add_bits(worker(0).rules_used, in.words());
}

lts::Graph build_graph(const lts::System& system, Budget& budget) {
    Search search(system, budget, {}, Keep::graph);
    search.finish();
    return search.take_graph();
}

}  // namespace lockstep::explore
