#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "notations/custom/language.hpp"

namespace lockstep::custom::reader {

class Scope;

constexpr std::string_view satel_name = "SATEL";

/// The parametric language that `compose SATEL` names.
std::shared_ptr<const Source> satel_source();

/// What its parameters are bound to, if the language composes it. The scope must have no errors.
std::optional<SatelBinding> satel_binding(const Scope& scope);

}  // namespace lockstep::custom::reader
