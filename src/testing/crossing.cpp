#include "testing/crossing.hpp"

namespace lockstep::testing {

Crossing::Crossing(Specification& specification, Belief belief, LabelId input)
    : specification_(specification),
      input_(input),
      unread_(belief),
      readings_{{0, specification.after(belief, input).value()}} {}

bool Crossing::observe(LabelId label) {
    std::vector<Reading> readings;
    const auto keep = [&](std::size_t outputs_before, std::optional<Belief> belief) {
        if (belief && std::ranges::count(readings, *belief, &Reading::belief) == 0) {
            readings.push_back({outputs_before, *belief});
        }
    };
    for (const Reading& reading : readings_) {
        keep(reading.outputs_before, specification_.after(reading.belief, label));
    }
    const std::optional<Belief> unread =
        unread_ && label != delta ? specification_.after(*unread_, label) : std::nullopt;
    if (unread) {
        keep(observed_.size() + 1, specification_.after(*unread, input_));
    }
    if (readings.empty()) {
        return false;
    }
    readings_ = std::move(readings);
    unread_ = unread;
    observed_.push_back(label);
    return true;
}

Belief Crossing::belief() const {
    std::vector<Belief> beliefs(readings_.size());
    std::ranges::transform(readings_, beliefs.begin(), &Reading::belief);
    return specification_.united(beliefs);
}

std::vector<LabelId> Crossing::order() const {
    std::vector<LabelId> order = observed_;
    order.insert(order.begin() + readings_.front().outputs_before, input_);
    return order;
}

}  // namespace lockstep::testing
