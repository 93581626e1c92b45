#include "notations/custom/system.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.hpp"
#include "lts/trace.hpp"

namespace lockstep::custom {
namespace {

/// Unless `--max-states` says otherwise.
constexpr std::uint64_t most_searched = 10'000'000;

class System final : public lts::System {
  public:
    System(std::shared_ptr<Transitions> transitions, Instance::By by) : shared_(std::move(transitions)), by_(by) {}

    const lts::Signature& signature() const override { return shared_->signature; }

    lts::State initial() const override {
        const std::lock_guard lock(instance().turn);
        return {instance().apply(instance().language().behaviour.initial, {}, by_)};
    }

    lts::Stepper stepper() const override {
        return [this](std::span<const lts::Word> batch, lts::Steps& steps) {
            const std::lock_guard lock(instance().turn);
            for (std::uint32_t source = 0; source < batch.size(); ++source) {
                const std::span<const Transitions::Step> out = shared_->out_of(batch[source], by_);
                if (out.empty()) {
                    continue;
                }
                const lts::Steps::Room room = steps.extend(out.size(), lts::no_rule);
                for (std::size_t i = 0; i < out.size(); ++i) {
                    room.sources[i] = source;
                    room.labels[i] = out[i].label;
                    room.targets[i] = out[i].target;
                }
            }
        };
    }

    std::vector<data::Value> values(lts::StateView state) const override {
        const std::lock_guard lock(instance().turn);
        std::vector<data::Value> all(signature().variables.size());
        for (std::size_t i = 0; i < all.size(); ++i) {
            all[i] = shared_->variables.value(state.front(), i, by_);
        }
        return all;
    }

    lts::Predicate predicate(const data::Expr& condition) const override {
        std::set<std::size_t> read;
        data::for_each_variable(condition, [&](const data::Expr& variable) { read.insert(variable.value); });
        return [this, condition, read, all = std::vector<data::Value>(signature().variables.size())](
                   std::span<const lts::Word> batch, std::span<std::uint8_t> holds) mutable {
            const std::lock_guard lock(instance().turn);
            for (std::size_t i = 0; i < holds.size(); ++i) {
                for (const std::size_t variable : read) {
                    all[variable] = shared_->variables.value(batch[i], variable, by_);
                }
                holds[i] = static_cast<std::uint8_t>(data::evaluate(condition, all));
            }
        };
    }

    lts::Picture picture(lts::StateView state) const override {
        const std::lock_guard lock(instance().turn);
        lts::Picture picture;
        for (const data::Variable& variable : signature().variables) {
            picture.values.emplace_back(variable.name,
                                        shared_->variables.text(state.front(), picture.values.size(), by_));
        }
        if (picture.values.empty()) {
            picture.values.emplace_back("state",
                                        instance().terms.show(state.front(), instance().language().program, 200));
        }
        return picture;
    }

  private:
    Instance& instance() const { return *shared_->instance; }

    std::shared_ptr<Transitions> shared_;
    Instance::By by_;
};

}  // namespace

Transitions::Transitions(std::unique_ptr<Instance> model, Budget& budget)
    : instance(std::move(model)),
      labels(*instance, signature.labels),
      variables(*instance),
      initial(instance->apply(instance->language().behaviour.initial, {})) {
    signature.bits = 32;
    signature.variables = variables.all();
    if (const std::optional<rules::DefinitionId> listing = instance->language().behaviour.labels) {
        labels.list(*listing);
    } else {
        search(budget);
    }
    lts::require_distinct_in_traces(signature.labels, instance->tree().source->name());
}

std::span<const Transitions::Step> Transitions::out_of(rules::Term state, Instance::By by) {
    if (const auto known = numbers_.find(state); known != numbers_.end() && by == Instance::By::compiled_code) {
        return {kept_.data() + ends_[known->second], kept_.data() + ends_[known->second + 1]};
    }
    const rules::Answers answers = instance->solve(instance->language().behaviour.step, {state}, by);
    found_.clear();
    for (std::size_t at = 0; at < answers.cells.size(); at += 2) {
        found_.push_back({labels.id_of(answers.cells[at]), answers.cells[at + 1]});
    }
    std::ranges::sort(found_, [&](const Step& a, const Step& b) {
        return a.label != b.label ? a.label < b.label : instance->terms.compare(a.target, b.target) < 0;
    });
    return {found_.begin(), std::ranges::unique(found_).begin()};
}

void Transitions::search(Budget& budget) {
    absl::flat_hash_map<rules::Term, std::uint32_t> numbers{{initial, 0}};
    std::vector<rules::Term> queue{initial};
    ends_.push_back(0);
    for (std::size_t next = 0; next < queue.size(); ++next) {
        for (const Step& step : out_of(queue[next], Instance::By::compiled_code)) {
            kept_.push_back(step);
            if (numbers.try_emplace(step.target, queue.size()).second) {
                queue.push_back(step.target);
            }
        }
        ends_.push_back(kept_.size());
        if (const std::uint64_t most = budget.limits().max_states.value_or(most_searched); queue.size() > most) {
            throw Stopped(
                fmt::format("at the limit of {}, while looking for the model's labels; if {} defined "
                            "'labels', its states would be found on demand",
                            counted(most, "state"), instance->language().name));
        }
        if (next % 256 == 0) {
            budget.poll([&] { return "looking for labels: " + counted(queue.size(), "state"); });
        }
    }
    numbers_ = std::move(numbers);
    labels.close();
}

std::shared_ptr<const lts::System> as_system(std::shared_ptr<Transitions> transitions, Instance::By by) {
    return std::make_shared<const System>(std::move(transitions), by);
}

}  // namespace lockstep::custom
