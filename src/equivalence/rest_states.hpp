#pragma once

#include <array>
#include <set>
#include <string>

#include "base/budget.hpp"
#include "equivalence/compare.hpp"
#include "notations/model.hpp"

namespace lockstep::equivalence {

/// Two readings of one machine, in which the configuration and the variables can be seen whenever it is stable and has
/// sent its outputs. Such a state gets a loop for each thing that holds in it, with a label like `[in Open]` or `[x =
/// 1]`.
class RestStates {
  public:
    RestStates(const notations::Model& left_model, const notations::Model& right_model);

    const notations::Model& model(Side side) const { return models_[side]; }

    /// Takes the loops out of a comparison of those models, and notes what they showed as its observations.
    void strip(Comparison& comparison, Budget& budget) const;

  private:
    std::array<const notations::Model*, 2> plain_;
    std::array<notations::Model, 2> models_;
    std::set<std::string> labels_;
};

}  // namespace lockstep::equivalence
