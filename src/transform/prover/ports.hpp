#pragma once

#include "transform/engine/run.hpp"

namespace lockstep::transform {

/// The objects of one port, as a model of their own.
metamodel::Model input_of(const Inputs& inputs, PortId port);

}  // namespace lockstep::transform
