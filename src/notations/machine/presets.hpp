#pragma once

#include <span>
#include <string_view>

namespace lockstep::machine {

/// A notation, as the parameters in which it differs from the base values.
struct Preset {
    std::string_view name;
    std::string_view parameters;
};

/// A value for every parameter.
std::string_view base_parameters();

std::span<const Preset> presets();

}  // namespace lockstep::machine
