#include "testing/driver.hpp"

#include "base/text.hpp"

namespace lockstep::testing {

const std::vector<Step>& Driver::turn(LabelId opening, std::span<const Edge> hoped) {
    if (++turns_ % 64 == 0 || !specification_.is_synced()) {
        budget_.poll([&] { return "testing, " + counted(inputs_, "input"); });
    }
    if (opening == restart) {
        belief_ = Specification::start;
    } else if (opening != listen) {
        if (inputs_ == most_inputs_) {
            finish();
            throw Stopped("at the limit of " + counted(most_inputs_, "input"));
        }
        ++inputs_;
    }
    steps_.clear();
    play(opening, hoped);
    return steps_;
}

void Driver::take(Step step) {
    passed_.mark(step.from, step.move);
    belief_ = step.move.target;
    steps_.push_back(step);
}

}  // namespace lockstep::testing
