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
    using Step = std::pair<State, Input>;

    void find_separators();
    Reply expected(State state, Input input) const;
    Input draw_input(bool by_effect);
    Input draw_fresh_input(bool by_effect);
    bool agrees_on_separator();
    bool agrees_on(Input input);

    Teacher& teacher_;
    Hypothesis hypothesis_;
    Random& random_;
    std::vector<std::vector<Word>> effects_;  // for each state, its inputs grouped by reply and target
    std::vector<bool> is_sink_;
    std::vector<std::vector<Word>> separators_;  // for each state, words that tell it from the others
    std::vector<Word> all_separators_;
    absl::flat_hash_map<std::pair<Step, Input>, std::uint64_t> uses_;
    Step last_;  // at the start of a test, its state and a number that is no input
    State state_ = 0;
    Node node_ = ObservationTree::root;
};

}  // namespace lockstep::testing::learn
