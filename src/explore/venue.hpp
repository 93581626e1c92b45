#pragma once

namespace lockstep {
class Ranks;
}

namespace lockstep::explore {

class Checkpoint;

/// What carries one search beyond one process. The system's states must mean the same in every process.
struct Venue {
    Ranks* ranks = nullptr;
    Checkpoint* checkpoint = nullptr;

    explicit operator bool() const { return ranks != nullptr || checkpoint != nullptr; }
};

}  // namespace lockstep::explore
