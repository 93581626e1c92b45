#pragma once

#include "notations/machine/reader/expansion.hpp"

namespace lockstep::machine {

/// The second pass: gives the states of a linked chart their transitions, actions and timers.
void expand_behaviour(Expansion& expansion);

}  // namespace lockstep::machine
