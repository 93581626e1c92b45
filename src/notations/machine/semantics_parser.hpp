#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "notations/machine/semantics.hpp"

namespace lockstep::machine {

/// The semantics that a model and the command line ask for. `written`, which may be empty, and `option` each name a
/// preset, or set parameters, or both: `UML`, `UML { queue_size = 2 }`, `UML, queue_size = 2` or `queue_size = 2`.
/// An option with a preset replaces all that is written. `fallback` is the preset if neither names one.
/// Throws `InputError`, also for values that make no sense together.
Semantics read_semantics(const Location& written, std::string_view fallback, const std::optional<std::string>& option,
                         Diagnostics& diagnostics);

/// A parameter with its value, which is spelled so that `read_semantics` takes it.
struct MenuItem {
    std::string name;
    std::string value;
    std::vector<std::string> choices;  // none if it takes an expression or a number
};

/// Every parameter, always in the same order.
std::vector<MenuItem> menu_of(const Semantics& semantics);

}  // namespace lockstep::machine
