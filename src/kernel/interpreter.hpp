#pragma once

#include <memory>

#include "kernel/model.hpp"
#include "lts/system.hpp"

namespace lockstep::kernel {

/// The meaning of a kernel model, by the plainest means: the measure for every engine that compiles one.
std::unique_ptr<lts::System> interpret(std::shared_ptr<const Model> model);

}  // namespace lockstep::kernel
