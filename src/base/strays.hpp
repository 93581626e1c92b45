#pragma once

namespace lockstep {

/// From now on a `Child` ends only its own process group, and not every other child that this process has gained
/// since its first. For a process that is not ours, and may start children of its own.
void leave_strays();

}  // namespace lockstep
