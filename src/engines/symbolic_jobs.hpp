#pragma once

#include "engines/ledger.hpp"

namespace lockstep::engines {

/// Puts the jobs to the BDD or the SMT engine, in turns, so that an endless one holds up no other. Throws `Stopped` at
/// a limit.
void answer_symbolically(Engine engine, Ledger& ledger, Budget& budget);

}  // namespace lockstep::engines
