#include "notations/machine/interpreter/interpreter.hpp"

#include <absl/strings/str_join.h>

#include <mutex>
#include <set>

#include "base/budget.hpp"
#include "notations/machine/interpreter/macro_step.hpp"
#include "notations/machine/interpreter/picture.hpp"
#include "notations/machine/interpreter/terms.hpp"

namespace lockstep::machine::direct {
namespace {

using Health = Snapshot::Health;
using lts::LabelId;

/// Numbers the snapshots. They stay where they are.
class Table {
  public:
    static constexpr std::size_t bits = 48;

    lts::Word number_of(Snapshot snapshot) {
        const std::scoped_lock lock(mutex_);
        const auto [entry, is_new] = numbers_.try_emplace(std::move(snapshot), snapshots_.size());
        if (is_new) {
            snapshots_.push_back(&entry->first);
        }
        return entry->second;
    }

    const Snapshot& operator[](lts::Word number) {
        const std::scoped_lock lock(mutex_);
        return *snapshots_.at(number);
    }

  private:
    std::mutex mutex_;
    std::map<Snapshot, lts::Word> numbers_;
    std::vector<const Snapshot*> snapshots_;
};

/// The event with each choice of data.
Events occurrences_of(const Chart& chart, EventId event) {
    Events all{{event}};
    for (const data::TypePtr& type : chart.events[event].data) {
        const std::vector<data::Cells> values = data::all_values(type, Chart::max_labels);
        for (const Occurrence& start : std::exchange(all, {})) {
            for (const data::Cells& value : values) {
                data::Cells& cells = all.emplace_back(start).data;
                cells.insert(cells.end(), value.begin(), value.end());
            }
        }
    }
    return all;
}

lts::Rule rule_of(const Chart& chart, const Transition& transition) {
    std::vector<std::string> targets(transition.targets.size());
    std::ranges::transform(transition.targets, targets.begin(), [&](StateId id) { return chart.states[id].name; });
    return {chart.states[transition.source].name + (targets.empty() ? "" : " -> ") + absl::StrJoin(targets, ", "),
            transition.location};
}

class Interpreter final : public DirectSystem {
  public:
    Interpreter(std::shared_ptr<const Chart> chart, std::shared_ptr<const Vocabulary> vocabulary)
        : chart_(std::move(chart)),
          vocabulary_(std::move(vocabulary)),
          labels_(kernel::Model{.actions = vocabulary_->actions}),
          signature_{.bits = Table::bits,
                     .labels = labels_.alphabet(),
                     .variables = vocabulary_->variables,
                     .traits = vocabulary_->traits(chart_)},
          finished_(chart_->finished(0)) {
        std::ranges::transform(chart_->transitions, std::back_inserter(signature_.rules),
                               [&](const Transition& transition) { return rule_of(*chart_, transition); });
        for (EventId event = 0; event < chart_->events.size(); ++event) {
            if (chart_->events[event].role == Event::Role::input) {
                for (const Occurrence& input : occurrences_of(*chart_, event)) {
                    inputs_.emplace_back(label_of(input), input);
                }
            }
        }
        Snapshot first = beginning(*chart_);
        initial_ = table_.number_of(first);
        first.pending.clear();
        first.health = Health::failing;
        error_ = table_.number_of(std::move(first));
    }

    const lts::Signature& signature() const override { return signature_; }
    lts::State initial() const override { return {initial_}; }

    lts::Stepper stepper() const override {
        return [this](std::span<const lts::Word> batch, lts::Steps& steps) {
            for (std::uint32_t source = 0; source < batch.size(); ++source) {
                for (const Firing& firing : firings(batch.subspan(source, 1))) {
                    steps.add(source, firing.move.label, firing.move.rule, firing.move.target);
                }
            }
        };
    }

    std::vector<Firing> firings(lts::StateView state) const override {
        std::vector<Firing> all;
        std::set<std::pair<LabelId, lts::Word>> seen;
        for_each_step(table_[state.front()], [&](LabelId label, Outcome outcome) {
            const lts::Word target = outcome.error ? error_ : table_.number_of(std::move(outcome.target));
            if (seen.emplace(label, target).second) {
                const auto rule = outcome.fired.empty() ? lts::no_rule : static_cast<lts::RuleId>(outcome.fired[0]);
                all.push_back({{label, rule, {target}}, std::move(outcome.fired)});
            }
        });
        return all;
    }

    const Snapshot& snapshot_of(lts::StateView state) const override { return table_[state.front()]; }

    std::vector<data::Value> values(lts::StateView state) const override {
        const Snapshot& snapshot = table_[state.front()];
        std::vector<data::Value> values = snapshot.av;
        values.resize(signature_.variables.size());
        for (const auto& [id, variable] : vocabulary_->selectors) {
            values[variable] = has(snapshot.cs, id) ? selection(chart_->states[id], snapshot.cs) : 0;
        }
        values[vocabulary_->stable] = data::Value{snapshot.stable};
        values[vocabulary_->error] = data::Value{snapshot.health != Health::sound};
        if (vocabulary_->guessed) {
            values[*vocabulary_->guessed] = data::Value{snapshot.guessed};
        }
        return values;
    }

    lts::Picture picture(lts::StateView state) const override { return picture_of(*chart_, table_[state.front()]); }

    std::optional<Diagnostic> fault(lts::StateView source, LabelId wanted) const override {
        std::optional<Diagnostic> found;
        for_each_step(table_[source.front()], [&](LabelId label, Outcome outcome) {
            if (label == wanted && !found) {
                found = std::move(outcome.error);
            }
        });
        return found;
    }

  private:
    using Visit = std::function<void(LabelId, Outcome)>;

    static void visit_all(const Visit& visit, LabelId label, std::vector<Outcome> outcomes) {
        for (Outcome& outcome : outcomes) {
            visit(label, std::move(outcome));
        }
    }

    static data::Value selection(const State& state, const States& cs) {
        const auto is_active = [&](StateId child) { return has(cs, child); };
        const data::Value place = std::ranges::find_if(state.children, is_active) - state.children.begin();
        if (state.kind != Kind::choice) {
            return place;
        }
        return std::ranges::all_of(state.children, is_active) ? 0 : place + 1;
    }

    LabelId label_of(const Occurrence& occurrence) const {
        return signature_.labels.find(chart_->spell(occurrence.event, occurrence.data)).value();
    }

    LabelId tau() const { return labels_.first_of(vocabulary_->tau); }

    /// "Steps" in docs/semantics.md.
    void for_each_step(const Snapshot& snapshot, const Visit& visit) const {
        Snapshot next = snapshot;
        if (snapshot.health != Health::sound) {
            next.health = Health::failed;
            if (snapshot.health == Health::failing) {
                visit(signature_.labels.find(lts::error_label).value(), {std::move(next)});
            }
        } else if (!snapshot.pending.empty()) {
            next.pending.erase(next.pending.begin());
            visit(label_of(snapshot.pending.front()), {std::move(next)});
        } else if (!snapshot.stable) {
            visit_all(visit, tau(), advance(*chart_, snapshot));
        } else {
            if (chart_->semantics.several_inputs) {
                collect_inputs(snapshot, visit);
            } else {
                take_inputs(snapshot, visit);
            }
            pass_time(snapshot, visit);
            if (chart_->semantics.is_spontaneous) {
                visit_all(visit, tau(), start(*chart_, snapshot, {}, Need::firing_or_drop));
            }
            if (data::compute(finished_, {.active = [&](StateId id) { return has(snapshot.cs, id); }}).front() != 0) {
                visit(tau(), {std::move(next)});
            }
        }
    }

    void take_inputs(const Snapshot& snapshot, const Visit& visit) const {
        for (const auto& [label, input] : inputs_) {
            const EventId event = input.event;
            const auto hears = [&](const Process& process) { return process.heard.contains(event); };
            if (!chart_->semantics.refuses_unused || chart_->events[event].sets) {
                visit_all(visit, label, start(*chart_, snapshot, {input}));
            } else if (std::ranges::any_of(chart_->processes, hears)) {
                visit_all(visit, label, start(*chart_, snapshot, {input}, Need::firing));
            }
        }
    }

    void collect_inputs(const Snapshot& snapshot, const Visit& visit) const {
        Snapshot next = snapshot;
        for (const auto& [label, input] : inputs_) {
            checkpoint();
            next.collected = as_set(joined(snapshot.collected, {input}));
            visit(label, {next});
        }
        next.collected.clear();
        visit_all(visit, labels_.first_of(*vocabulary_->react), start(*chart_, next, snapshot.collected));
    }

    void pass_time(const Snapshot& snapshot, const Visit& visit) const {
        Snapshot later = snapshot;
        bool is_any_due = false;
        for (std::size_t timer = 0; timer < snapshot.timers.size(); ++timer) {
            if (const auto& runs = snapshot.timers[timer]; !runs.empty() && runs.front() == 0) {
                is_any_due = true;
                Snapshot next = snapshot;
                next.timers[timer].erase(next.timers[timer].begin());
                visit_all(visit, tau(), start(*chart_, next, {blank(*chart_, chart_->timers[timer].event)}));
            } else {
                std::ranges::for_each(later.timers[timer], [](std::uint64_t& ticks) { --ticks; });
            }
        }
        const bool is_any_running = later.timers != snapshot.timers;
        if (vocabulary_->elapse && !is_any_due && (is_any_running || !chart_->semantics.refuses_unused)) {
            visit(labels_.first_of(*vocabulary_->elapse), {std::move(later)});
        }
    }

    std::shared_ptr<const Chart> chart_;
    std::shared_ptr<const Vocabulary> vocabulary_;
    kernel::LabelNumbers labels_;
    lts::Signature signature_;
    data::Expr finished_;
    std::vector<std::pair<LabelId, Occurrence>> inputs_;
    mutable Table table_;
    lts::Word initial_ = 0;
    lts::Word error_ = 0;
};

}  // namespace
}  // namespace lockstep::machine::direct

namespace lockstep::machine {

std::unique_ptr<lts::System> interpret(std::shared_ptr<const Chart> chart,
                                       std::shared_ptr<const Vocabulary> vocabulary) {
    return std::make_unique<direct::Interpreter>(std::move(chart), std::move(vocabulary));
}

}  // namespace lockstep::machine
