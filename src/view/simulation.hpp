#pragma once

#include "view/behaviour.hpp"

namespace lockstep::view {

/// The most steps of a run that the page is sent.
constexpr std::size_t max_run_steps = 20'000;

/// The `Simulation` for a `SimulateRequest` of web/src/api/behaviour.ts. Throws `InputError` for an unknown label
/// in a trace or to be taken, and `Stopped`.
Json simulation(Behaviour& behaviour, const Json& request, Budget& budget);

}  // namespace lockstep::view
