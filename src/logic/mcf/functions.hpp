#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "logic/mcf/datum.hpp"

namespace lockstep::logic::mcf {

/// One of mCRL2's built-in functions or operators.
struct Function {
    std::string_view name;

    /// A letter for each argument, and then one for the result: `b` Boolean, `n` number, `l` list, `=` one and the
    /// same sort, `?` any.
    std::string_view sorts;

    /// The arguments have those sorts. The result is unknown where the function is not defined.
    Datum (*compute)(std::span<const Datum> arguments);

    /// The same for any arguments.
    Datum apply(std::span<const Datum> arguments) const;
};

/// Null if there is none.
const Function* find_function(std::string_view name, std::size_t arity);

}  // namespace lockstep::logic::mcf
