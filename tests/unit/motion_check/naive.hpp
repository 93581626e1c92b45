#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <vector>

#include "motion/check/findings.hpp"
#include "motion/language/interpreter.hpp"
#include "motion_check/samples.hpp"

namespace lockstep::motion::twin {

/// The restrictions that may be blamed for one violation. None if there is no violation.
using Culprits = std::set<std::size_t>;

/// For `defined` and the two ranges.
Culprits culprits_in(const Model& model, Pattern pattern, Target target, const Situation& situation);

/// Those that give a limit in force that is higher or gone when the objects are closer.
Culprits culprits_of_rise(const Model& model, Target target, const Situation& far, const Situation& close);

/// Those that give a limit in force that is zero or less.
Culprits culprits_of_stop(const Model& model, Target target, const Situation& situation);

/// The readings with the distance between two objects less by the amount, in every geometry.
Readings closer(const Model& model, Readings readings, const Numbers& pair, const Number& amount);

/// All possible readings in which the chosen sensors have these values, and the others are as in `base`.
std::vector<Readings> variations(const Model& model, const Readings& base, bool only_user_dependent,
                                 const std::vector<Number>& values);

/// Whether the situation violates a property of the user's own, or is its goal.
bool is_witness(const Model& model, const Property& property, const Situation& situation);

/// Takes every step on the grid from every activation state, and reads the patterns off by their definitions.
class Naive {
  public:
    /// The model and the sample must outlive it.
    Naive(const Model& model, const Sample& sample);

    /// Each violation, or each way to a goal, from the reachable states or from the others.
    std::set<Culprits> violations(const Result& instance, bool is_reachable = true) const;

    /// Whether some restriction breaks a range on its own, but never gives the minimum where the whole model does so.
    bool has_masked_fault(const Result& instance) const;

  private:
    using Steps = std::vector<Situation>;  // for each of `points_`

    void add_violations(const Result& instance, const Steps& steps, std::set<Culprits>& found) const;

    const Model& model_;
    std::vector<Readings> points_;
    std::vector<std::pair<std::size_t, std::size_t>> approaches_;  // a point, and one with a pair closer
    std::map<Readings, Numbers> choices_;                          // the points for each predefined part
    std::map<Activation, Steps> steps_;
    std::set<Activation> reachable_;
};

}  // namespace lockstep::motion::twin
