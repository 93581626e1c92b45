#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <vector>

#include "symbolic/relation.hpp"

namespace lockstep::symbolic::bdd {

using Variables = std::vector<std::size_t>;

/// How the commands of a relation use its variables, as far as that tells which should be close in a diagram.
struct Dependencies {
    explicit Dependencies(const Relation& relation);

    /// The variables of each command and of each assignment, in rising order.
    std::set<Variables> groups;

    /// For each variable, the numbers of the commands that use it, and the others that it is assigned from or to.
    std::vector<std::vector<std::size_t>> users;
    std::vector<std::set<std::size_t>> partners;

    /// For each number that conditions test, the variables that those choose among.
    std::map<std::size_t, std::set<std::size_t>> chosen_by;

    /// For each variable, one of the wide numbers that it is compared with or calculated from, directly or not. All of
    /// those have the same one, which may be itself.
    Variables leader;
};

}  // namespace lockstep::symbolic::bdd
