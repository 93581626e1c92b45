#pragma once

#include <cstddef>
#include <functional>

#include "transform/contract.hpp"
#include "transform/text/syntax.hpp"
#include "transform/transformation.hpp"

namespace lockstep::transform {

/// Limits on a contract, with its parts filled in.
constexpr std::size_t max_contract_size = 10'000;  // nodes, links, conditions and operators
constexpr std::size_t max_contract_depth = 200;

/// Gives nothing if it has reported an error.
using PartFinder = std::function<const Part*(const metamodel::QualifiedName&)>;

/// Resolves a formula, fills in its parts and binds their pivots. Reports errors, and throws `InputError` past a limit.
Contract compose(const syntax::Statement& statement, const PartFinder& find_part, const Transformation& transformation,
                 Diagnostics& diagnostics);

/// Every occurrence of the precondition has some postcondition.
Contract contract_of(const Part& part);

inline bool is_empty(const Pattern& pattern) {
    return pattern.nodes.empty() && pattern.links.empty() && pattern.conditions.empty();
}

}  // namespace lockstep::transform
