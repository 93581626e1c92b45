#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "lts/relabelling.hpp"
#include "view/behaviour.hpp"

namespace lockstep::view {

/// A model's labels as a test sees them: renamed, hidden, and with or without the marks `?` and `!`.
class TestLabels {
  public:
    TestLabels(const lts::Alphabet& own, const lts::Relabelling& relabelling);

    std::optional<lts::LabelId> find(const std::string& text, lts::Direction direction = lts::Direction::none) const;
    lts::LabelId seen_as(lts::LabelId own) const { return seen_as_[own]; }
    const lts::Alphabet& seen() const { return seen_; }

  private:
    lts::Alphabet seen_;
    std::vector<lts::LabelId> seen_as_;
};

/// A step of the graph of all that a test has sent and accepted, which starts at node 0.
struct TestedStep {
    std::uint64_t from = 0;
    std::string label;
    lts::Direction direction = lts::Direction::none;  // none is silence
    std::uint64_t to = 0;
};

/// What such steps have exercised of a model: all that is on a run which agrees with what the test saw.
struct Footprint {
    /// The search ends after this many pairs of a state and a node.
    static constexpr std::size_t max_pairs = 200'000;

    std::set<std::size_t> states;  // of a chart
    std::set<std::size_t> rules;   // for a chart, its transitions
    std::set<lts::LabelId> labels;
    std::size_t foreign_steps = 0;  // tested ones that the model does not have
    bool is_whole = true;
};

/// Throws `Stopped`.
Footprint footprint_of(std::span<const TestedStep> steps, Behaviour& behaviour, const TestLabels& labels,
                       Budget& budget);

/// A shortest run with the longest start of the trace that the model has, up to internal steps, and then those that
/// are forced. `followed` counts the labels, of which `delta` needs no step.
lts::Replay run_along(const lts::Trace& trace, Behaviour& behaviour, const TestLabels& labels);

}  // namespace lockstep::view
