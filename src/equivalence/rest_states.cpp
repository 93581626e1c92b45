#include "equivalence/rest_states.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "lts/pilot.hpp"
#include "notations/machine/vocabulary.hpp"

namespace lockstep::equivalence {
namespace {

constexpr int byte_bits = 8;
constexpr std::uint64_t byte_values = 256;

/// Tells the value of a variable, or one byte of it.
struct Probe {
    std::size_t variable = 0;
    std::vector<std::string> labels;
    std::optional<int> byte;
    data::Expr applies = data::truth(true);
};

Probe probe_of(std::size_t index, const data::Type& type, std::string_view before) {
    Probe probe{index};
    probe.labels.reserve(type.size());
    for (data::Value value = type.low; value <= type.high; ++value) {
        checkpoint();
        probe.labels.push_back(fmt::format("[{} {}]", before, type.spell(value)));
    }
    return probe;
}

Probe probe_of_byte(std::size_t index, const std::string& name, int byte) {
    Probe probe{index, std::vector<std::string>(byte_values), byte};
    for (std::uint64_t value = 0; value < byte_values; ++value) {
        probe.labels[value] = fmt::format("[byte {} of {} = {}]", byte, name, value);
    }
    return probe;
}

/// A reader may give a variable another range under another semantics, or add variables of its own.
std::vector<Probe> probes_of(const machine::Chart& chart, const lts::Signature& other) {
    const machine::Vocabulary vocabulary(chart);
    std::vector<Probe> probes;
    for (const auto& [state, index] : vocabulary.selectors) {
        probes.push_back(probe_of(index, *vocabulary.variables[index].type, "in"));
        probes.back().applies = vocabulary.is_active(chart, state);
    }
    std::map<std::string, data::TypePtr> other_types;
    for (const data::Variable& variable : other.variables) {
        other_types.emplace(variable.name, variable.type);
    }
    for (std::size_t index = 0; index < chart.initial.size(); ++index) {
        const data::Variable& variable = vocabulary.variables[index];
        const auto twin = other_types.find(variable.name);
        if (twin == other_types.end()) {
            continue;
        }
        const data::Value low = std::min(variable.type->low, twin->second->low);
        const data::Value high = std::max(variable.type->high, twin->second->high);
        if (!variable.type->is_integer() || std::cmp_less(high - low, byte_values)) {
            probes.push_back(probe_of(index, *variable.type, variable.name + " ="));
            continue;
        }
        // Values that lie this close together differ in one of these bytes.
        const auto bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(high - low)));
        for (int byte = 0; byte * byte_bits < bits; ++byte) {
            probes.push_back(probe_of_byte(index, variable.name, byte));
        }
    }
    return probes;
}

class Observed final : public lts::System {
  public:
    Observed(std::shared_ptr<const lts::System> inner, std::vector<Probe> probes)
        : inner_(std::move(inner)), signature_(inner_->signature()), probes_(std::move(probes)) {
        for (const Probe& probe : probes_) {
            std::ranges::transform(probe.labels, std::back_inserter(labels_.emplace_back()),
                                   [&](const std::string& text) { return signature_.labels.add({text}); });
        }
    }

    const lts::Signature& signature() const override { return signature_; }
    lts::State initial() const override { return inner_->initial(); }
    std::vector<data::Value> values(lts::StateView state) const override { return inner_->values(state); }

    lts::Stepper stepper() const override {
        return [this, inner = inner_->stepper()](std::span<const lts::Word> batch, lts::Steps& steps) {
            const std::size_t width = signature_.width();
            const std::size_t first = steps.size();
            inner(batch, steps);
            std::vector<bool> is_sending(batch.size() / width);
            for (std::size_t i = first; i < steps.size(); ++i) {
                if (signature_.labels[steps.labels()[i]].direction == lts::Direction::output) {
                    is_sending[steps.sources()[i]] = true;
                }
            }
            for (std::uint32_t source = 0; source < is_sending.size(); ++source) {
                if (!is_sending[source]) {
                    add_loops(source, batch.subspan(source * width, width), steps);
                }
            }
        };
    }

  private:
    void add_loops(std::uint32_t source, lts::StateView state, lts::Steps& steps) const {
        const lts::Traits& traits = signature_.traits;
        const std::vector<data::Value> values = inner_->values(state);
        if ((traits.stable && values[*traits.stable] == 0) || (traits.error && values[*traits.error] != 0)) {
            return;
        }
        for (std::size_t i = 0; i < probes_.size(); ++i) {
            const Probe& probe = probes_[i];
            const data::Value value = values[probe.variable];
            const std::uint64_t place =
                probe.byte ? (static_cast<std::uint64_t>(value) >> (*probe.byte * byte_bits)) % byte_values
                           : value - signature_.variables[probe.variable].type->low;
            if (data::evaluate(probe.applies, values) != 0) {
                steps.add(source, labels_[i][place], lts::no_rule, state);
            }
        }
    }

    std::shared_ptr<const lts::System> inner_;
    lts::Signature signature_;
    std::vector<Probe> probes_;
    std::vector<std::vector<lts::LabelId>> labels_;  // of each probe
};

}  // namespace

RestStates::RestStates(const notations::Model& left_model, const notations::Model& right_model)
    : plain_{&left_model, &right_model} {
    for (const Side side : {left, right}) {
        const notations::Model& model = *plain_[side];
        const std::vector<Probe> probes = probes_of(*model.chart, plain_[1 - side]->system->signature());
        for (const Probe& probe : probes) {
            labels_.insert(probe.labels.begin(), probe.labels.end());
        }
        models_[side] = {.semantics = std::make_shared<Observed>(model.semantics, probes),
                         .system = std::make_shared<Observed>(model.system, probes)};
    }
}

void RestStates::strip(Comparison& comparison, Budget& budget) const {
    const auto is_loop = [&](const std::string& label) { return labels_.contains(label); };
    for (const Side side : {left, right}) {
        std::erase_if(comparison.own_labels[side], is_loop);
    }
    if (!comparison.difference) {
        return;
    }
    TraceDifference& difference = *comparison.difference;
    if (difference.ending == TraceDifference::Ending::step && is_loop(difference.trace.back())) {
        difference.ending = TraceDifference::Ending::rest;
    }
    for (const std::string& label : std::exchange(difference.trace, {})) {
        if (is_loop(label)) {
            difference.observations.push_back({difference.trace.size(), label.substr(1, label.size() - 2)});
        } else {
            difference.trace.push_back(label);
        }
    }
    std::erase_if(difference.allowed, is_loop);
    for (const Side side : {left, right}) {
        const lts::System& semantics = *plain_[side]->semantics;
        std::erase_if(difference.runs[side].moves,
                      [&](const lts::Move& move) { return move.label >= semantics.signature().labels.size(); });
        if (difference.ending == TraceDifference::Ending::rest && side != difference.side) {
            until_stopped([&] { lts::Pilot(semantics, budget).settle(difference.runs[side]); });
        }
    }
}

}  // namespace lockstep::equivalence
