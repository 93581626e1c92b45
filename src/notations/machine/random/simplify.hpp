#pragma once

#include <string>
#include <vector>

namespace lockstep::machine {

/// The text with one part dropped or made simpler, in every way, the large cuts first. Many are not valid. It goes by
/// lines and brackets, and so does best on the layout of `random_machine`.
std::vector<std::string> simplified(const std::string& text);

}  // namespace lockstep::machine
