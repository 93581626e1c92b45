#pragma once

#include <string>
#include <vector>

namespace lockstep::view {

/// The options of this process that bear on its verdicts, each as in "--set MAX=3". Every page shows them.
/// They are set when the command line is read, before any thread starts.
inline std::vector<std::string>& given_options() {
    static std::vector<std::string> options;
    return options;
}

}  // namespace lockstep::view
