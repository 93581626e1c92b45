#pragma once

#include <span>
#include <string>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "notations/model.hpp"

// Two models that are to be compared.
namespace lockstep::notations {

/// Time must pass by the same label in both, or it would never pass in both. A machine is loaded again to that end.
/// Throws `InputError` if another model would have to be.
void put_on_one_clock(std::span<Model, 2> models, std::span<const std::string> paths,
                      std::span<const Settings> settings, Budget& budget, Diagnostics& diagnostics);

/// As far as the ends of their names tell.
bool have_one_notation(const std::string& path, const std::string& other);

}  // namespace lockstep::notations
