#pragma once

#include <optional>
#include <vector>

#include "testing/specification.hpp"

namespace lockstep::testing {

/// An input on its way to a program that is not silent. Each output that comes may have been written before the
/// input was read, or after it.
class Crossing {
  public:
    /// The input must be allowed after whatever outputs can come first.
    Crossing(Specification& specification, Belief belief, LabelId input);

    bool may_be_unread() const { return unread_.has_value(); }

    /// Returns false, and changes nothing, if no order of events allows the observation. Silence means that the input
    /// has been read.
    bool observe(LabelId label);

    /// Where the model may be once the input is read.
    Belief belief() const;

    /// One order that the model allows, with the input as early as can be.
    std::vector<LabelId> order() const;

  private:
    struct Reading {
        std::size_t outputs_before;
        Belief belief;
    };

    Specification& specification_;
    LabelId input_;
    std::optional<Belief> unread_;
    std::vector<Reading> readings_;  // with different beliefs
    std::vector<LabelId> observed_;
};

}  // namespace lockstep::testing
