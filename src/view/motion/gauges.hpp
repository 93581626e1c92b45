#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "motion/advice/plots.hpp"
#include "motion/language/interpreter.hpp"
#include "view/origin.hpp"

namespace lockstep::view {

/// The readings and the limits of a `.motion` model, in its own units and in the shapes of web/src/api/motion.ts.
/// Threads may share it.
class Gauges {
  public:
    /// Both must outlive it. Throws `Stopped`, and `InputError` if no readings meet the assumptions.
    Gauges(const motion::Model& model, const Origin& origin, Budget& budget);

    const motion::Dependencies& dependencies() const { return dependencies_; }

    /// What a `MotionDescription` adds to a `Description`.
    Json description() const;

    /// It names only the readings that differ from those at the start, or with `is_far` from far ones.
    Json situation(const motion::Situation& situation, bool is_far) const;
    Json plot(const motion::Plot& plot, motion::Target target) const;

    // The questions. They throw `InputError`.
    Json step(const Json& request, Budget& budget) const;
    Json curves(const Json& request) const;
    motion::Target target_in(const Json& request) const;

  private:
    struct Slider {
        std::string name;
        std::string unit;
        motion::Number scale;  // units in a base unit
        motion::Number low;
        motion::Number high;
    };

    motion::Plot sweep(motion::Kind kind, std::size_t sensor, const motion::Numbers& limits,
                       const motion::Readings& base) const;
    void choose_range(std::size_t sensor, const motion::Numbers& limits);
    motion::Readings readings_in(const Json& named, bool is_far) const;
    std::string spell_reading(std::size_t sensor, const motion::Number& value) const;

    const motion::Model& model_;
    const Origin& origin_;
    motion::Dependencies dependencies_;
    std::vector<Slider> sliders_;
    std::map<std::string, std::size_t> sensors_;
    motion::Readings far_;
    motion::Readings start_;
};

}  // namespace lockstep::view
