#pragma once

#include <cstddef>
#include <vector>

#include "base/budget.hpp"

namespace lockstep::machine::direct {

/// Lets code that may go either way be written as if it went one way.
class Choices {
  public:
    /// Calls `run` once for each sequence of answers that `either` can give it.
    template <class Run>
    static void in_every_way(const Run& run) {
        Choices choices;
        do {
            checkpoint();
            run(choices);
        } while (choices.turn());
    }

    bool either() {
        if (asked_ == answers_.size()) {
            answers_.push_back(true);
        }
        return answers_[asked_++];
    }

  private:
    bool turn() {
        while (!answers_.empty() && !answers_.back()) {
            answers_.pop_back();
        }
        if (!answers_.empty()) {
            answers_.back() = false;
        }
        asked_ = 0;
        return !answers_.empty();
    }

    std::vector<bool> answers_;
    std::size_t asked_ = 0;
};

}  // namespace lockstep::machine::direct
