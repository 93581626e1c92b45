#pragma once

#include <vector>

#include "transform/engine/run.hpp"

namespace lockstep::transform {

/// The concrete classes that a port's model may have, sorted: those of its metamodel, their subclasses, and whatever
/// their references lead to.
std::vector<ClassId> input_classes(const Transformation& transformation, PortId port);

/// The first port whose model may have an object of this class, or else the first of all.
PortId port_of(const Transformation& transformation, ClassId type);

/// The objects of one port, as a model of their own.
metamodel::Model input_of(const Inputs& inputs, PortId port);

}  // namespace lockstep::transform
