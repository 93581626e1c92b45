#include "testing/live_driver.hpp"

namespace lockstep::testing {

void LiveDriver::catch_up(std::size_t open_turns) {
    while (dialogue_.open_turns() > open_turns) {
        dialogue_.close();
    }
}

bool LiveDriver::run_ahead(LabelId opening) {
    const Belief given = opening == restart ? belief() : specification().after(belief(), opening).value();
    const std::optional<std::vector<Way>> answers = specification().answers(given, 1);
    if (answers) {
        if (opening != restart) {
            take({belief(), {opening, given}});
        }
        std::ranges::for_each(answers->front(), [&](Edge move) { take({belief(), move}); });
    }
    return answers.has_value();
}

void LiveDriver::play(LabelId opening, std::span<const Edge> /*hoped*/) {
    constexpr std::size_t most_ahead = 512;
    const bool synced = specification().is_synced();
    if (opening == restart && !synced) {
        finish();
    }
    is_running_ = true;
    dialogue_.open(opening);
    if (!synced || !run_ahead(opening)) {
        catch_up(1);
        std::ranges::for_each(dialogue_.close(), [&](Step step) { take(step); });
        move_to(dialogue_.belief());
    } else if (dialogue_.open_turns() > most_ahead) {
        catch_up(most_ahead / 2);
    }
}

void LiveDriver::finish() {
    if (std::exchange(is_running_, false)) {
        catch_up(0);
        dialogue_.wait_for_silence();
    }
}

bool LiveDriver::attempt(const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const Failure& failure) {
        if (!sink_(failure) || failure.inputs.empty()) {
            throw;
        }
        banned_.emplace(failure.before_inputs.back(), failure.inputs.back());
        ++failures_[failure.inputs.back()];
        is_running_ = false;
        set_passed(covered_);
        return false;
    }
}

/// A wrong rule fails in thousands of states, and each failure costs a restart.
bool LiveDriver::is_banned(Belief belief, LabelId input) const {
    constexpr std::size_t most_failures = 16;
    const auto found = failures_.find(input);
    return found != failures_.end() && (found->second >= most_failures || banned_.contains({belief, input}));
}

void LiveDriver::forget() {
    Driver::forget();
    dialogue_.end_trail();
    banned_.clear();
}

}  // namespace lockstep::testing
