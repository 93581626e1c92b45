#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "transform/contract.hpp"
#include "transform/draft.hpp"
#include "transform/transformation.hpp"

namespace lockstep::transform {

/// Reads the metamodels, orders and unrolls the layers, resolves all names and warns of what can never match. Any
/// `metamodels` take the place of those that the draft names. `files` gets the metamodel's file for each source.
/// Throws `InputError`.
Transformation resolve(const draft::Transformation& draft, std::span<const std::string> metamodels,
                       Diagnostics& diagnostics, std::vector<std::string>* files = nullptr);

/// A part with the draft's nodes, by the same numbers. Nodes of one side are distinct unless a link says otherwise.
/// Reports errors and does not throw; after an error the part means nothing.
Part resolve_part(const draft::Rule& draft, const Transformation& transformation, Diagnostics& diagnostics);

}  // namespace lockstep::transform
