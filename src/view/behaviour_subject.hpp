#pragma once

#include <memory>

#include "view/origin.hpp"

namespace lockstep::view {

/// The subject for a transition system in any notation. Throws `InputError` if it does not load.
std::shared_ptr<Subject> open_behaviour(std::shared_ptr<const Origin> origin, Budget& budget);

}  // namespace lockstep::view
