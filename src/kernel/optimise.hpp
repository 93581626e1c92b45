#pragma once

#include <functional>
#include <optional>
#include <span>

#include "kernel/model.hpp"

// Changes that leave a model's states and steps as they are, and make it shorter to read and to run.

namespace lockstep::kernel {

/// Numbers the locals that a command has from 0. `types` has the types by the old numbers.
void renumber_locals(Command& command, std::span<const data::TypePtr> types);

/// The value that a variable is known to have in every state, if it has one.
using Constants = std::function<std::optional<data::Value>(std::size_t variable)>;

/// Uses what the guard and the conditions tell, puts short values in place of their names, drops what has no effect,
/// and joins conditionals that follow each other.
void optimise(Command& command, const Constants& constants = {});

/// Removes the hidden variables that never change, the commands that are never enabled as a result, and the error
/// state if no command can fail. The error's action must be the last.
void remove_constants(Model& model);

}  // namespace lockstep::kernel
