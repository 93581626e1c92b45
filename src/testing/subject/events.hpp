#pragma once

#include <vector>

#include "equivalence/labels.hpp"
#include "notations/model.hpp"
#include "testing/subject/sorts.hpp"

namespace lockstep::testing {

/// A model's labels as calls of events.
struct Events {
    std::vector<lts::Subject::Event> inputs;
    std::vector<lts::Subject::Event> outputs;
    std::vector<lts::Subject::Call> calls;  // for each joint label; that of `tau` means nothing
};

/// Labels with one direction, name and number of arguments are one event. A parameter has its declared type, or else
/// the one type of a variable that holds all its values. Failing that, it gets a sort of those values that is named as
/// in `put_1`, and shares it with each parameter that has one of them, unless they are numbers.
Events events_of(const notations::Model& model, const equivalence::JointLabels& labels, Sorts& sorts);

}  // namespace lockstep::testing
