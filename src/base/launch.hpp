#pragma once

namespace lockstep {

/// The place of this process among those that `mpirun` started.
struct Launch {
    bool by_mpirun = false;
    unsigned rank = 0;
    unsigned ranks = 1;
    unsigned ranks_here = 1;  // on this machine, whose processors and memory they share
};

const Launch& launch();

/// So that a Lockstep which this one starts does not take itself for a rank.
void hide_launch_from_children();

}  // namespace lockstep
