#pragma once

#include <cstdint>
#include <vector>

#include "testing/learn/hypothesis.hpp"

namespace lockstep::testing::learn {

/// All shortest words that tell two states apart, in a hypothesis that is complete and has no two equivalent states.
class Separators {
  public:
    explicit Separators(const Hypothesis& hypothesis);

    std::uint32_t length(State left, State right) const { return lengths_[left][right]; }
    Word first_inputs(State left, State right) const;

    /// The other states, those that are hardest to tell from this one first.
    const std::vector<State>& lookalikes(State state) const { return lookalikes_[state]; }

  private:
    bool starts_word(State left, State right, Input input, std::uint32_t length) const;

    const Hypothesis& hypothesis_;
    std::vector<std::vector<std::uint32_t>> lengths_;
    std::vector<std::vector<State>> lookalikes_;
};

}  // namespace lockstep::testing::learn
