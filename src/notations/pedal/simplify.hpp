#pragma once

#include <string>
#include <vector>

namespace lockstep::pedal {

/// The model in a plain layout, without its comments. The text must parse.
std::string reprinted(const std::string& text);

/// The model with one part dropped or made simpler, in every way, the large cuts first. Some may not be valid.
std::vector<std::string> simplified(const std::string& text);

}  // namespace lockstep::pedal
