#pragma once

#include <string>

namespace lockstep::report {

/// The line of a report that gives the command to replay a run, if there is one.
inline std::string replay_line(const std::string& command) {
    return command.empty() ? "" : "  Replay: " + command + "\n";
}

}  // namespace lockstep::report
