#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <utility>
#include <vector>

#include "base/random.hpp"
#include "testing/learn/hypothesis.hpp"
#include "testing/learn/separators.hpp"
#include "testing/learn/teacher.hpp"

namespace lockstep::testing::learn {

/// Random tests of one complete hypothesis. A test goes to a state, and then, in one run, alternates short walks with
/// words that tell the state reached from a similar one. Each choice is the least used of a few that are drawn.
class ConformanceSearch {
  public:
    /// The hypothesis must agree with the tree, and outlive the search.
    ConformanceSearch(Teacher& teacher, const Hypothesis& hypothesis, Random& random);

    /// Runs one test, up to the first reply that the hypothesis does not give. That reply is then in the tree.
    bool passes_test();

  private:
    using Step = std::pair<State, Input>;

    double wear(State state) const;
    void survey();
    Input draw_input(bool by_effect);
    std::uint64_t uses(Input input) const;
    bool agrees_on(Input input);
    bool agrees_on_way_to(State goal);
    bool agrees_on_walk(bool by_effect, double steering);
    bool agrees_on_separator();

    Teacher& teacher_;
    const ObservationTree& tree_;
    const Hypothesis& hypothesis_;
    Random& random_;
    Separators separators_;
    std::vector<std::vector<Word>> effects_;  // for each state, its inputs grouped by reply and target
    std::vector<bool> is_sink_;
    std::vector<std::uint64_t> visits_;  // by state, in all runs so far
    std::vector<double> wear_ahead_;     // by state, the least wear that is near, as a logarithm
    Node next_survey_ = 0;               // a size of the tree
    absl::flat_hash_map<std::pair<Step, Input>, std::uint64_t> uses_;
    Step last_;  // at the root, an input that does not exist
    State state_ = 0;
    Node node_ = ObservationTree::root;
};

}  // namespace lockstep::testing::learn
