#include "testing/subject/model_subject.hpp"

#include <absl/container/flat_hash_set.h>
#include <fmt/format.h>

#include "base/text.hpp"
#include "equivalence/subsets.hpp"
#include "testing/subject/events.hpp"
#include "testing/subject/operations.hpp"
#include "testing/subject/ways.hpp"
#include "testing/visited_states.hpp"

namespace lockstep::testing {
namespace {

using lts::Direction;
using lts::Edge;
using lts::LabelId;

constexpr std::size_t most_outputs = 1000;
constexpr std::size_t most_reactions = 100'000;

equivalence::JointLabels directed_labels(const notations::Model& model, const lts::Relabelling& relabelling,
                                         const std::set<std::string>& outputs, Diagnostics& diagnostics) {
    equivalence::JointLabels labels({&model.system->signature().labels}, relabelling, true);
    relabelling.warn_of_unused_names({&model.system->signature().labels}, diagnostics);
    const auto undirected = std::ranges::find(labels.directions, Direction::none);
    if (undirected != labels.directions.end() && outputs.empty()) {
        std::string text = labels.alphabet[undirected - labels.directions.begin()].text;
        const std::string message =
            fmt::format("tests need to know whether {} is an input or an output", in_quotes(text));
        if (const std::size_t mark = text.find_first_of("?!"); mark != std::string::npos && mark > 0) {
            std::rotate(text.data(), &text[mark], &text[mark] + 1);
            throw InputError::in_usage(message, "the mark goes in front: write " + in_quotes(text));
        }
        throw InputError::in_usage(message,
                                   "put '?' or '!' in front of labels, name the outputs with --outputs, or hide it");
    }
    labels.require_directions(outputs, diagnostics);
    return labels;
}

class ModelSubject final : public lts::Subject {
  public:
    ModelSubject(notations::Model model, equivalence::JointLabels labels, Budget& budget, Diagnostics& diagnostics)
        : model_(std::move(model)), labels_(std::move(labels)), budget_(budget), diagnostics_(diagnostics) {
        forget();
        const std::shared_ptr<const data::Scope>& names = model_.system->signature().traits.names;
        if (names) {
            operations_.add_types(*names);
        }
        Events events = events_of(model_, labels_, sorts_);
        if (names) {
            operations_.add_declarations(*names);
        }
        absl::flat_hash_set<SortId> used;
        for (const std::vector<Event>* some : {&events.inputs, &events.outputs}) {
            for (const Event& event : *some) {
                used.insert(event.parameters.begin(), event.parameters.end());
            }
        }
        for (SortId sort = 0; sort < sorts_.size(); ++sort) {
            signature_.sorts.push_back(sorts_[sort]);
            if (used.contains(sort)) {
                operations_.add_values(sort);
            }
        }
        signature_.operations = operations_.all();
        signature_.inputs = std::move(events.inputs);
        signature_.outputs = std::move(events.outputs);
        calls_ = std::move(events.calls);
        for (LabelId label = 0; label < calls_.size(); ++label) {
            if (labels_.directions[label] == Direction::input &&
                !inputs_.try_emplace({calls_[label].event, calls_[label].arguments}, label).second) {
                throw InputError::in_usage("two inputs are sent as " + in_quotes(line(label)), "rename one");
            }
        }
    }

    const Signature& signature() const override { return signature_; }
    std::optional<Value> value(SortId sort, std::size_t place) override { return sorts_.value(sort, place); }
    std::optional<Value> numeral(SortId sort, std::int64_t number) override { return sorts_.numeral(sort, number); }
    std::string spell(SortId sort, Value value) override { return sorts_.spell(sort, value); }

    std::optional<Value> apply(std::size_t operation, std::span<const Value> arguments) override {
        return operations_.apply(operation, arguments);
    }

    std::vector<Reaction> start() override { return as_reactions(rests({{{}, 0}})); }
    std::vector<Reaction> step(State state, const Call& input) override { return as_reactions(rests(state, input)); }

    std::vector<std::uint64_t> ways(State state, const Call& input) override {
        Ways& ways = ways_ ? *ways_ : ways_.emplace(model_, labels_.of_model.front(), budget_);
        std::vector<std::uint64_t> all;
        for (const auto& [labels, target] : rests(state, input)) {
            all.push_back(ways.between(rested_[state], labels, rested_[target]));
        }
        return all;
    }

  private:
    /// The labels that a run has shown since the last rest, and where it is: on its way in `steps_`, and at its end in
    /// `rested_`.
    using Run = std::pair<std::vector<LabelId>, lts::StateId>;

    std::string_view line(LabelId label) const { return lts::unmarked(labels_.alphabet[label]); }

    void forget() { steps_ = std::make_unique<VisitedStates>(*model_.system, labels_.of_model.front(), budget_); }

    std::vector<Run> rests(State state, const Call& input) {
        constexpr std::size_t most_remembered = 500'000;
        if (steps_->size() > std::max(most_remembered, 2 * most_in_one_step_)) {
            forget();
        }
        const std::size_t before = steps_->size();
        std::vector<Run> runs;
        if (const auto label = inputs_.find(std::pair(input.event, input.arguments)); label != inputs_.end()) {
            for (const Edge edge :
                 equivalence::edges_with(steps_->edges(steps_->number_of(rested_[state])), label->second)) {
                runs.push_back({{edge.label}, edge.target});
            }
        }
        runs = rests(std::move(runs));
        most_in_one_step_ = std::max(most_in_one_step_, steps_->size() - before);
        return runs;
    }

    std::vector<Run> rests(std::vector<Run> open) {
        std::vector<Run> ends;
        absl::flat_hash_set<Run> seen;
        while (!open.empty()) {
            budget_.poll();
            Run run = std::move(open.back());
            open.pop_back();
            if (!(open.empty() && seen.empty()) && !seen.insert(run).second) {
                continue;  // a single chain of steps meets no run twice, and need not be remembered
            }
            const std::size_t before = open.size();
            for (const Edge edge : steps_->edges(run.second)) {
                if (labels_.directions[edge.label] != Direction::input) {
                    std::vector<LabelId>& shown = open.emplace_back(run.first, edge.target).first;
                    shown.insert(shown.end(), edge.label == equivalence::tau ? 0 : 1, edge.label);
                }
            }
            require_end(run.first, ends.size());
            if (open.size() == before) {
                ends.emplace_back(std::move(run.first), rested_.intern(steps_->words(run.second)));
            }
        }
        budget_.require_states(rested_.size());
        equivalence::sort_uniquely(ends);
        return ends;
    }

    std::span<const LabelId> outputs_in(std::span<const LabelId> shown) const {
        return shown.subspan(!shown.empty() && labels_.directions[shown.front()] == Direction::input ? 1 : 0);
    }

    void require_end(std::span<const LabelId> shown, std::size_t reactions) const {
        const std::span<const LabelId> outputs = outputs_in(shown);
        if (outputs.size() <= most_outputs && reactions < most_reactions) {
            return;
        }
        const std::string when =
            outputs.size() == shown.size() ? "at its start" : "after " + in_quotes(line(shown.front()));
        if (reactions >= most_reactions) {
            throw InputError::in_usage(
                fmt::format("the model has over {} {}", counted(most_reactions, "reaction"), when),
                "'lockstep test' tests it on the fly");
        }
        throw InputError::in_usage(
            fmt::format("the model does not come to rest {}: it can give over {} in a row, such as {}", when,
                        counted(most_outputs, "output"), in_quotes(line(outputs.back()))),
            "an event of a test is an input with all its outputs; --hide the outputs that go on for ever");
    }

    std::vector<Reaction> as_reactions(const std::vector<Run>& runs) const {
        std::vector<Reaction> all(runs.size());
        for (std::size_t i = 0; i < runs.size(); ++i) {
            all[i].target = runs[i].second;
            if (model_.chart && !runs[i].first.empty() && line(runs[i].first.back()) == lts::error_label) {
                diagnostics_.warning({},
                                     "the model can reach an error, and a test then expects the output 'runtime_error'",
                                     "'lockstep check' shows how");
            }
            std::ranges::transform(outputs_in(runs[i].first), std::back_inserter(all[i].outputs),
                                   [&](LabelId label) { return calls_[label]; });
        }
        return all;
    }

    notations::Model model_;
    equivalence::JointLabels labels_;
    Budget& budget_;
    Diagnostics& diagnostics_;
    equivalence::SpanTable<lts::Word> rested_;  // the states that were handed out
    std::unique_ptr<VisitedStates> steps_;      // a cache, with numbers of its own
    std::size_t most_in_one_step_ = 0;          // of the states in it
    Sorts sorts_;
    Operations operations_{sorts_};
    Signature signature_;
    std::vector<Call> calls_;
    absl::flat_hash_map<std::pair<std::size_t, std::vector<Value>>, LabelId> inputs_;
    std::optional<Ways> ways_;
};

}  // namespace

std::unique_ptr<lts::Subject> subject_of(notations::Model model, const lts::Relabelling& relabelling,
                                         const std::set<std::string>& outputs, Budget& budget,
                                         Diagnostics& diagnostics) {
    equivalence::JointLabels labels = directed_labels(model, relabelling, outputs, diagnostics);
    return std::make_unique<ModelSubject>(std::move(model), std::move(labels), budget, diagnostics);
}

}  // namespace lockstep::testing
