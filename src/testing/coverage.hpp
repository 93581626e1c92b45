#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "kernel/branches.hpp"
#include "testing/measure.hpp"
#include "testing/specification.hpp"

namespace lockstep::testing {

/// Goals that were not covered, for one reason.
struct Gap {
    enum class Reason : std::uint8_t {
        never_at_rest,  // an input out of a state that has an output or an internal step
        not_chosen,     // the program always went another way
        unreachable,    // no run of the model gets there
        not_reached,    // the test did not try, or ended first
    };

    Reason reason = Reason::not_reached;
    std::uint64_t count = 0;
    std::vector<std::string> items;  // the first few labels, states, rules or branches, each once
};

struct CoverageSummary {
    Measure measure = Measure::transitions;
    std::uint64_t covered = 0;
    std::uint64_t total = 0;
    std::vector<Gap> gaps;
};

/// The goals of one measure, and which of them moves have reached. A move reaches each goal that it may have been.
class Coverage {
  public:
    /// The specification is stored if the measure needs that. Throws `InputError` if the model has no rules to count.
    Coverage(Specification& specification, Measure measure);

    void mark(Belief from, Edge move);
    bool is_fresh(Belief from, Edge move) const;
    std::size_t goals() const { return marks_.size(); }
    bool has(std::size_t goal) const { return marks_[goal]; }

    /// For rules and branches: a guess at how far a goal is.
    bool has_distances() const { return branches_ != nullptr; }
    std::size_t distance(std::size_t goal, Belief from) const;

    /// `is_final` says that the test went on until it could reach no more.
    CoverageSummary summary(bool is_final) const;

    /// For transitions: the state space, with a note on each label that was not covered.
    lts::Graph picture() const;

  private:
    template <class Visit>
    void for_each_goal(Belief from, Edge move, const Visit& visit) const;
    std::uint64_t number_of(const Edge& edge) const { return &edge - specification_->graph()->edges(0).data(); }
    std::string name_of_branch(std::size_t goal) const;

    Specification* specification_;
    Measure measure_;
    std::shared_ptr<const kernel::Branches> branches_;
    std::vector<std::size_t> goal_of_;  // each input: its command, or its place in `inputs_`
    std::vector<LabelId> inputs_;
    std::vector<bool> marks_;
};

}  // namespace lockstep::testing
