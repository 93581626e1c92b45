#include "testing/model_program.hpp"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/text.hpp"
#include "lts/pilot.hpp"

namespace lockstep::testing {
namespace {

/// Between two lines the program remembers each state that it meets.
void require_room(std::size_t states) {
    constexpr std::size_t most_states = 1'000'000;
    if (states > most_states) {
        throw Stopped("because the model goes through over " + counted(most_states, "state") + " without an input");
    }
}

}  // namespace

ModelProgram::ModelProgram(const lts::System& system, Budget& budget, std::uint64_t seed, Listener listener)
    : system_(system),
      budget_(budget),
      listener_(std::move(listener)),
      random_(seed),
      stepper_(system.stepper()),
      steps_(system.signature().width()),
      walker_(system),
      clock_(lts::Clock::of(system.signature().labels)) {
    const lts::Alphabet& labels = system.signature().labels;
    for (lts::LabelId id = 0; id < labels.size(); ++id) {
        const std::string_view line = lts::unmarked(labels[id]);
        if (line.starts_with('#')) {
            throw InputError::in_usage(
                "the label " + in_quotes(labels[id].text) + " cannot be sent in the adapter protocol",
                "a line that starts with '#' is a control line there; rename the action");
        }
        if (!is_own(id)) {
            inputs_[lts::label_key(line)].push_back(id);
        }
    }
    enter(system.initial());
    settle();
}

bool ModelProgram::is_own(lts::LabelId label) const {
    const lts::Direction direction = system_.signature().labels[label].direction;
    return direction == lts::Direction::output || direction == lts::Direction::internal;
}

void ModelProgram::enter(lts::StateView state) {
    state_.assign(state.begin(), state.end());
    steps_.clear();
    stepper_(state_, steps_);
    synced_ = false;
}

void ModelProgram::take(std::size_t step) {
    budget_.poll();
    const lts::Label& label = system_.signature().labels[steps_.labels()[step]];
    const bool only_waits = lts::is_machine(system_) && label.direction == lts::Direction::internal &&
                            std::ranges::equal(state_, steps_.target(step));
    if (!only_waits) {
        listener_.step(label);
    }
    if (label.direction == lts::Direction::output) {
        listener_.reply(lts::unmarked(label));
    }
    enter(steps_.target(step));
}

/// One of the wanted steps out of this state. If it has none, the program first goes to a state that has.
std::optional<std::size_t> ModelProgram::draw(const Wanted& wanted) {
    std::vector<std::size_t> candidates;
    do {
        for (std::size_t i = 0; i < steps_.size(); ++i) {
            if (wanted(state_, i, steps_.labels()[i])) {
                candidates.push_back(i);
            }
        }
    } while (candidates.empty() && approach(wanted));
    return candidates.empty() ? std::nullopt : std::optional(random_.pick(candidates));
}

/// Takes the fewest own steps that lead to a state with a wanted step. False, with none taken, if none do.
bool ModelProgram::approach(const Wanted& wanted) {
    if (std::ranges::none_of(steps_.labels(), [this](lts::LabelId label) { return is_own(label); })) {
        return false;
    }
    struct Node {
        lts::State state;
        std::size_t parent;
        std::size_t step;  // out of the parent
    };
    std::vector<Node> nodes{{state_, 0, 0}};
    absl::flat_hash_set<lts::State> seen{state_};
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        budget_.poll();
        require_room(nodes.size());
        std::vector<lts::Move> moves = walker_.moves(nodes[node].state);
        for (std::size_t i = 0; i < moves.size(); ++i) {
            if (wanted(nodes[node].state, i, moves[i].label)) {
                std::vector<std::size_t> path;
                for (std::size_t at = node; at != 0; at = nodes[at].parent) {
                    path.push_back(nodes[at].step);
                }
                std::for_each(path.rbegin(), path.rend(), [this](std::size_t step) { take(step); });
                return true;
            }
            if (is_own(moves[i].label) && seen.insert(moves[i].target).second) {
                nodes.push_back({std::move(moves[i].target), node, i});
            }
        }
    }
    return false;
}

void ModelProgram::settle() {
    absl::flat_hash_map<lts::State, absl::flat_hash_set<std::size_t>> taken;
    const Wanted is_fresh = [&](const lts::State& state, std::size_t index, lts::LabelId label) {
        if (!is_own(label)) {
            return false;
        }
        const auto entry = taken.find(state);
        return entry == taken.end() || !entry->second.contains(index);
    };
    while (const auto step = draw(is_fresh)) {
        taken[state_].insert(*step);
        require_room(taken.size());
        take(*step);
    }
}

void ModelProgram::elapse(std::uint64_t milliseconds) {
    const std::uint64_t ticks = clock_ ? clock_->advance(milliseconds) : 0;
    for (std::uint64_t done = 0; done < ticks; ++done) {
        const auto step =
            draw([&](const lts::State&, std::size_t, lts::LabelId label) { return label == clock_->label(); });
        if (!step || std::ranges::equal(state_, steps_.target(*step))) {
            return;  // no timer runs
        }
        if (done == lts::max_ticks) {
            throw Stopped("at the limit of " + counted(lts::max_ticks, "tick") + " for one line");
        }
        take(*step);
        settle();
    }
}

ModelProgram::Reception ModelProgram::control(std::string_view line) {
    constexpr std::string_view prefix = "#elapse ";
    std::uint64_t milliseconds = 0;
    if (line == "#reset") {
        listener_.reply(line);
        listener_.reset();
        clock_ = lts::Clock::of(system_.signature().labels);
        enter(system_.initial());
        settle();
    } else if (line == "#sync") {
        if (synced_) {  // a cycle of outputs must not pass for silence
            settle();
        }
        synced_ = true;
        listener_.reply(line);
    } else if (line.starts_with(prefix) && absl::SimpleAtoi(std::string(line.substr(prefix.size())), &milliseconds)) {
        elapse(milliseconds);
        listener_.reply(line);
    } else {
        return Reception::unknown;
    }
    return Reception::accepted;
}

ModelProgram::Reception ModelProgram::receive(std::string_view line) {
    if (line.starts_with('#')) {
        return control(line);
    }
    if (const std::optional<std::uint64_t> milliseconds = clock_ ? lts::elapsed_in(line) : std::nullopt) {
        elapse(*milliseconds);
        return Reception::accepted;
    }
    auto inputs = inputs_.find(lts::label_key(line));
    if (inputs == inputs_.end() && line.starts_with('?')) {
        inputs = inputs_.find(lts::label_key(line.substr(1)));
    }
    if (inputs == inputs_.end()) {
        return Reception::unknown;
    }
    const auto step = draw([&](const lts::State&, std::size_t, lts::LabelId label) {
        return std::ranges::find(inputs->second, label) != inputs->second.end();
    });
    if (!step) {
        return Reception::not_enabled;
    }
    take(*step);
    settle();
    return Reception::accepted;
}

}  // namespace lockstep::testing
