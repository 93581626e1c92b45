#include "motion/testing/shrink.hpp"

#include <numeric>

#include "base/minimise.hpp"
#include "motion/solver/slice.hpp"
#include "motion/testing/rounding.hpp"

namespace lockstep::motion {
namespace {

/// Each step has all its readings, so that any can be dropped.
struct Step {
    Numbers readings;      // for each sensor, a place among the labels; the first is for a missing one
    std::size_t move = 0;  // the same
};

using Steps = std::vector<Step>;

class Shrinker {
  public:
    Shrinker(const Model& model, const std::function<bool(const std::vector<Exchange>&)>& fails)
        : model_(model), fails_(fails), reader_(model), rounding_(model) {}

    void shrink(const std::vector<Exchange>& exchanges) {
        read(exchanges);
        const Step last = steps_.back();
        const auto with_last = [&](Steps steps) {
            steps.push_back(last);
            return steps;
        };
        if (!accept({last})) {
            minimise(Steps(steps_.begin(), steps_.end() - 1),
                     [&](const Steps& kept) { return accept(with_last(kept)); });
        }
        make_plain();
        for (std::size_t step = 0; step < steps_.size() && steps_.size() < 10; ++step) {
            round_readings(step);
            round_request(step);
        }
    }

  private:
    std::size_t place_of(const std::string& label) {
        const auto [entry, is_new] = places_.emplace(label, labels_.size());
        if (is_new) {
            labels_.emplace_back(label, reader_.read(label));
        }
        return entry->second;
    }

    std::size_t place_of(std::size_t sensor, const Number& value) {
        return place_of(reading_label(model_, sensor, spell(value)));
    }

    void read(const std::vector<Exchange>& exchanges) {
        Step step{Numbers(model_.sensors.size())};
        for (const Exchange& exchange : exchanges) {
            const std::size_t place = place_of(exchange.input);
            const auto* const reading = std::get_if<Reading>(&labels_[place].second);
            if (reading != nullptr && reading->sensor) {
                step.readings[*reading->sensor] = place;
            }
            step.move = reading == nullptr ? place : 0;
            if (reading == nullptr || &exchange == &exchanges.back()) {
                steps_.push_back(step);
            }
        }
    }

    bool accept(const Steps& steps) {
        Layer layer(model_);
        std::vector<Exchange> exchanges;
        const auto send = [&](std::size_t place) {
            exchanges.push_back({labels_[place].first, answer_of(model_, layer, labels_[place].second)});
        };
        Numbers sent(model_.sensors.size());
        for (const Step& step : steps) {
            poll_current_budget();
            const std::size_t before = exchanges.size();
            for (std::size_t sensor = 0; sensor < sent.size(); ++sensor) {
                if (step.readings[sensor] != sent[sensor]) {
                    send(step.readings[sensor]);
                }
            }
            sent = step.readings;
            if (step.move != 0) {
                send(step.move);
            }
            if (const auto& now = layer.situation(); now && exchanges.size() > before + 1) {
                rounding_.assume(now->readings);
                if (rounding_.doubt() || !is_possible(model_, now->readings)) {
                    return false;
                }
            }
        }
        const bool fails = fails_(exchanges);
        steps_ = fails ? steps : steps_;
        return fails;
    }

    void make_plain() {
        const Steps given = steps_;
        const auto keeping = [&](const Numbers& kept) {
            Steps steps = given;
            for (std::size_t sensor = 0; sensor < model_.sensors.size(); ++sensor) {
                if (!std::ranges::binary_search(kept, sensor)) {
                    const std::size_t plain = place_of(sensor, plain_reading(model_, sensor));
                    std::ranges::for_each(steps, [&](Step& step) { step.readings[sensor] = plain; });
                }
            }
            return accept(steps);
        };
        Numbers sensors(model_.sensors.size());
        std::iota(sensors.begin(), sensors.end(), 0);
        minimise(sensors, keeping);
    }

    void round_readings(std::size_t step) {
        for (std::size_t sensor = 0; sensor < model_.sensors.size(); ++sensor) {
            const auto* const reading = std::get_if<Reading>(&labels_[steps_[step].readings[sensor]].second);
            const Number value = reading != nullptr ? reading->value.value_or(0) : Number();
            for (int decimals = -1; decimals < 3 && rounded(value, decimals) != value; ++decimals) {
                Steps steps = steps_;
                steps[step].readings[sensor] = place_of(sensor, rounded(value, decimals));
                if (accept(steps)) {
                    break;
                }
            }
        }
    }

    void round_request(std::size_t step) {
        const Input input = labels_[steps_[step].move].second;
        const auto* const move = std::get_if<Move>(&input);
        for (int length = 1; move != nullptr && length <= 10'000; length *= 10) {
            Steps steps = steps_;
            steps[step].move = place_of(move_label(model_, move->target, {static_cast<double>(length), 0, 0}));
            if (accept(steps)) {
                return;
            }
        }
    }

    const Model& model_;
    const std::function<bool(const std::vector<Exchange>&)>& fails_;
    Labels reader_;
    Rounding rounding_;
    std::vector<std::pair<std::string, Input>> labels_{1};
    std::map<std::string, std::size_t> places_;
    Steps steps_;
};

}  // namespace

void shrink(const Model& model, const std::vector<Exchange>& exchanges,
            const std::function<bool(const std::vector<Exchange>&)>& fails) {
    if (!exchanges.empty()) {
        Shrinker(model, fails).shrink(exchanges);
    }
}

Number plain_reading(const Model& model, std::size_t sensor) {
    const Function& function = model.function_of(sensor);
    return function.high.value_or(function.low.value_or(0) + 10'000);
}

}  // namespace lockstep::motion
