#pragma once

#include "notations/machine/lower/coder.hpp"
#include "notations/machine/lower/context.hpp"

// The arguments of a label are scalars, so a datum with parts travels as one of an enumeration.

namespace lockstep::machine::lowering {

struct Input {
    std::vector<Expr> arguments;  // of the command
    Flat data;
};

Input input_of(const Context& context, EventId event, Coder& coder);

kernel::Emit output_of(const Context& context, EventId event, const Flat& data, Coder& coder);

}  // namespace lockstep::machine::lowering
