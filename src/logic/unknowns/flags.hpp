#pragma once

#include <string_view>

// Beside `Traits::guessed`, a model tells what it leaves unknown by Boolean variables with these names.

namespace lockstep::logic {

/// `x.unknown` is true while the value of `x` is not known.
constexpr std::string_view unknown_field = "unknown";

/// True for ever once something has happened that the model cannot follow, so that anything may come next.
constexpr std::string_view lost_flag = "has unknown effects";

/// True in an initial state that only stands before the real ones, since it is not known which of them comes.
constexpr std::string_view starting_flag = "is starting";

}  // namespace lockstep::logic
