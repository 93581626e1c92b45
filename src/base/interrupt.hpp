#pragma once

namespace lockstep {

/// Whether Ctrl-C or a like signal has come since `catch_signals`.
bool is_interrupted();

}  // namespace lockstep
