#pragma once

#include <span>
#include <string>
#include <vector>

#include "transform/contract.hpp"

namespace lockstep::transform {

/// Each gives one line in the syntax of `.contracts` files. `nodes` are those of the rule or the contract.
std::string to_text(const Term& term, std::span<const Node> nodes, const metamodel::Metamodel& metamodel);
std::string to_text(const Link& link, std::span<const Node> nodes, const metamodel::Metamodel& metamodel);
std::string to_text(const Condition& condition, std::span<const Node> nodes, const metamodel::Metamodel& metamodel);
std::string to_text(const Pattern& pattern, std::span<const Node> nodes, const metamodel::Metamodel& metamodel);
std::string to_text(const Formula& formula, std::span<const Node> nodes, const metamodel::Metamodel& metamodel);

/// What the pattern says about equal objects, where that is not understood.
std::vector<std::string> identities_in(const Pattern& pattern, std::span<const Node> nodes,
                                       const metamodel::Metamodel& metamodel);

}  // namespace lockstep::transform
