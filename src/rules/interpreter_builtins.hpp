#pragma once

#include <span>
#include <stdexcept>

#include "rules/program.hpp"
#include "rules/terms.hpp"

namespace lockstep::rules {

/// A built-in operation has no value. `what()` says why.
class NoValue : public std::runtime_error {
  public:
    using std::runtime_error::runtime_error;
};

/// What the direct interpreter takes a built-in operation to mean. Throws `NoValue`.
Term builtin_value(Builtin builtin, std::span<const Term> operands, const Program& program, Terms& terms);

}  // namespace lockstep::rules
