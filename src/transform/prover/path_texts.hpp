#pragma once

#include <optional>

#include "transform/prover/path.hpp"

namespace lockstep::transform::prover {

/// What a condition asks of the input, with the terms that rules assign in the place of output attributes. None while
/// it reads an object whose origin is open.
std::optional<Sentence> on_input(const Condition& condition, Path::Frame frame, const Path& path,
                                 const metamodel::Metamodel& metamodel);

}  // namespace lockstep::transform::prover
