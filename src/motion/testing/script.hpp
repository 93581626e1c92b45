#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>

#include "motion/testing/suite.hpp"

namespace lockstep::motion {

/// Writes tests, with the interpreter's answers.
class Script {
  public:
    explicit Script(const Model& model) : model_(model), layer_(model) { start_test(); }

    const Layer& layer() const { return layer_; }
    Suite take() { return std::move(suite_); }

    /// The number of the test at hand, its length so far, and that of all tests.
    std::size_t test() const { return suite_.tests.size() - 1; }
    std::size_t length() const { return suite_.tests.back().exchanges.size(); }
    std::uint64_t inputs() const { return inputs_; }

    void start_test();
    void set(std::size_t sensor, const Number& value);

    /// Sends those that have changed.
    void set(const Readings& readings);

    /// A reading that is not a finite number.
    void spoil(std::size_t sensor, const std::string& word);

    /// A request of about this length, in a direction that changes from one to the next.
    void move(Target target, double length);

    /// Requests that show both limits in force on a target, or that there are none, unless this step has had them.
    void probe(Target target);

    /// Requests of zero, and a little under and over the absolute limit.
    void probe_closely(Target target);

  private:
    void send(std::string label, const Input& input);

    /// The limit in force, but at least 0, or else `otherwise`.
    double limit_on(Target target, Kind kind, double otherwise) const;

    const Model& model_;
    Layer layer_;
    Suite suite_;
    std::set<Target> probed_;
    std::uint64_t inputs_ = 0;
    std::size_t moves_ = 0;
};

}  // namespace lockstep::motion
