#pragma once

#include "notations/poosl/program.hpp"

namespace lockstep::poosl {

/// For each value of a receive, in order, at least those that the environment can send and the condition accepts.
/// Throws `InputError` unless the declared type or the form of the condition makes them few enough to try.
std::vector<std::vector<Value>> offers_for(const Program& program, const Edge& edge, const Message& declared);

}  // namespace lockstep::poosl
