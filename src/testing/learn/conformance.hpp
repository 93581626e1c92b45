#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "testing/learn/hypothesis.hpp"
#include "testing/learn/teacher.hpp"

namespace lockstep::testing::learn {

/// Random tests of one hypothesis. A test goes to a state, and then, in one run, alternates short walks with words
/// that tell the state reached from another one.
class ConformanceSearch {
  public:
    ConformanceSearch(Teacher& teacher, Hypothesis hypothesis, Random& random);

    /// Runs one test, up to the first reply that the hypothesis does not give. That reply is then in the tree.
    bool passes_test();

  private:
    Reply expected(State state, Input input) const;
    Input draw_input(bool by_effect);
    const Word& separator(State state, State other);
    bool agrees_on(Input input);

    Teacher& teacher_;
    Hypothesis hypothesis_;
    Random& random_;
    std::vector<std::vector<Word>> effects_;  // for each state, its inputs grouped by reply and target
    std::vector<bool> is_sink_;
    absl::flat_hash_map<std::pair<State, State>, Word> separators_;
    State state_ = 0;
    Node node_ = ObservationTree::root;
};

}  // namespace lockstep::testing::learn
