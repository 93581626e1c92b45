#pragma once

#include <memory>

#include "kernel/model.hpp"
#include "lts/system.hpp"

namespace lockstep::explore {

/// The behaviour of a model on packed states, computed a batch at a time. Steps come in the order of the commands.
std::unique_ptr<lts::System> compile(const kernel::Model& model);

}  // namespace lockstep::explore
