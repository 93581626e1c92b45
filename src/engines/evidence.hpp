#pragma once

#include <optional>

#include "engines/engines.hpp"
#include "kernel/slice.hpp"
#include "symbolic/task.hpp"

namespace lockstep::engines {

/// The result that an answer on a slice gives for the whole model. Its trail is completed on the whole kernel model
/// and confirmed on the semantics; if that fails, or a verdict lacks the trail that it must have, this throws
/// `logic_error`. There is no result if the dropped variables keep a loop from closing within reason.
std::optional<logic::Result> confirm_answer(const symbolic::Answer& answer, const logic::Property& property,
                                            const kernel::Slice& slice, const Subject& subject, Budget& budget);

/// The other way round, for a result whose run is one of `kernel::interpret`.
symbolic::Answer as_answer(const logic::Result& result, const lts::Alphabet& labels);

}  // namespace lockstep::engines
