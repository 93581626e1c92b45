#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "motion/model.hpp"

namespace lockstep::motion {

/// Places in one of a model's lists, in order and each once.
using Numbers = std::vector<std::size_t>;

Numbers as_set(Numbers numbers);

/// A part of a model that can be reasoned about alone: whatever values its sensors have that meet its assumptions, the
/// other sensors can have values that meet the rest.
struct Slice {
    Numbers restrictions;
    Numbers limits;
    Numbers sensors;  // with a distance, also those of the same pair in the other geometries
    Numbers assumptions;
};

/// What depends on what in a model, which must outlive it.
class Dependencies {
  public:
    explicit Dependencies(const Model& model);

    const Model& model() const { return model_; }
    const Numbers& limits_on(Target target) const { return limits_on_[target.number()]; }
    Numbers restrictions_on(Target target) const;

    /// The sensors in an expression.
    Numbers read_by(ExprId expr) const;

    /// The same for a limit, with the conditions of its restriction.
    Numbers read_for(std::size_t limit) const;
    Numbers read_for(const Numbers& limits) const;

    /// The sensors of the same distance in all geometries. Empty for another function.
    const Numbers& pair_of(std::size_t sensor) const { return pairs_[sensor]; }

    /// The same, but for another function just that sensor.
    Numbers group_of(std::size_t sensor) const { return pairs_[sensor].empty() ? Numbers{sensor} : pairs_[sensor]; }

    /// These limits with their restrictions, and whatever else is named.
    Slice slice(Numbers limits, Numbers restrictions = {}, Numbers sensors = {}) const;

    /// The limits in force that a property's condition speaks of.
    std::vector<std::pair<Target, Kind>> limits_named_in(ExprId condition) const;

    /// What a property's condition depends on.
    Slice slice_for(ExprId condition) const;

  private:
    const Model& model_;
    std::vector<Numbers> limits_on_;
    std::vector<Numbers> pairs_;
    std::vector<Numbers> assumed_of_;  // for each sensor, the assumptions that read it
    std::vector<Numbers> read_by_assumption_;
};

}  // namespace lockstep::motion
