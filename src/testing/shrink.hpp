#pragma once

#include "testing/dialogue.hpp"

namespace lockstep::testing {

/// Replaces the failure by ever shorter ones of the real program, so that it stays valid if a limit throws: first by
/// way of the model's shortest path to where it went wrong, and then by dropping inputs until none can go.
/// Returns false, and leaves it as it is, if it does not come again.
bool shrink(Failure& failure, Specification& specification, Dialogue& dialogue);

}  // namespace lockstep::testing
