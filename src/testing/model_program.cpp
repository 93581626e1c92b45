#include "testing/model_program.hpp"

#include <absl/strings/numbers.h>

#include <string>
#include <vector>

namespace lockstep::testing {

ModelProgram::ModelProgram(const lts::System& system, Budget& budget, std::uint64_t seed, Listener listener)
    : system_(system),
      budget_(budget),
      listener_(std::move(listener)),
      random_(seed),
      stepper_(system.stepper()),
      steps_(system.signature().width()) {
    enter(system.initial());
    settle();
}

void ModelProgram::enter(lts::StateView state) {
    state_.assign(state.begin(), state.end());
    steps_.clear();
    stepper_(state_, steps_);
}

bool ModelProgram::take_any(const std::function<bool(lts::LabelId)>& wanted) {
    std::vector<std::size_t> candidates;
    for (std::size_t i = 0; i < steps_.size(); ++i) {
        if (wanted(steps_.labels()[i])) {
            candidates.push_back(i);
        }
    }
    if (candidates.empty()) {
        return false;
    }
    const std::size_t step = random_.pick(candidates);
    const lts::Label& label = system_.signature().labels[steps_.labels()[step]];
    listener_.step(label);
    if (label.direction == lts::Direction::output) {
        listener_.reply(label.text);
    }
    enter(steps_.target(step));
    return true;
}

void ModelProgram::settle() {
    const auto is_own = [this](lts::LabelId label) {
        const lts::Direction direction = system_.signature().labels[label].direction;
        return direction == lts::Direction::output || direction == lts::Direction::internal;
    };
    while (take_any(is_own)) {
        budget_.poll();
    }
}

ModelProgram::Reception ModelProgram::control(std::string_view line) {
    constexpr std::string_view elapse = "#elapse ";
    std::uint64_t milliseconds = 0;
    if (line == "#reset") {
        listener_.reply(line);
        listener_.reset();
        enter(system_.initial());
        settle();
    } else if (line == "#sync" ||
               (line.starts_with(elapse) && absl::SimpleAtoi(std::string(line.substr(elapse.size())), &milliseconds))) {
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
    const lts::Alphabet& labels = system_.signature().labels;
    const std::optional<lts::LabelId> input = labels.find(line);
    if (!input || labels[*input].direction == lts::Direction::output) {
        return Reception::unknown;
    }
    if (!take_any([&](lts::LabelId label) { return label == *input; })) {
        return Reception::not_enabled;
    }
    settle();
    return Reception::accepted;
}

}  // namespace lockstep::testing
