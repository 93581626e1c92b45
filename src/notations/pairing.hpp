#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "base/diagnostic.hpp"
#include "notations/model.hpp"

// Two models that are to be compared.
namespace lockstep::notations {

/// Time must pass by the same label in both, or it would never pass in both. A machine is loaded again to that end.
/// Throws `InputError` if another model would have to be.
void put_on_one_clock(std::span<Model, 2> models, std::span<const std::string> paths,
                      const std::function<Model(std::size_t side, std::uint64_t tick)>& load_again,
                      Diagnostics& diagnostics);

/// Whether they are one machine under two semantics, so that their states and variables can be compared too.
bool is_one_machine(std::span<const Model, 2> models, std::span<const std::string> paths,
                    std::span<const Settings> settings);

/// As far as the ends of their names tell.
bool have_one_notation(const std::string& path, const std::string& other);

}  // namespace lockstep::notations
