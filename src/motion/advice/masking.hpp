#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "motion/language/interpreter.hpp"
#include "motion/solver/explorer.hpp"

namespace lockstep::motion {

/// Decides whether a limit can be stricter than all its rivals.
///
/// It starts with the limit alone, and the strictest rivals that spoil a solution join the question. So a question is
/// about the few limits that matter, however many the target has.
class Masking {
  public:
    /// With `outputs`, a rival of either kind that stops the movement masks too, and so does the request itself where a
    /// relative limit is 1 or more.
    enum class Of : std::uint8_t { limits, outputs };

    Masking(Explorer& explorer, Of of);

    struct Answer {
        std::optional<Run> run;  // after which the limit applies and is not masked
        Numbers rivals;          // if there is none, these are enough to mask it
    };

    /// Throws `Undecided` or `Stopped`.
    Answer ask(std::size_t limit, const Numbers& rivals);

  private:
    std::optional<Run> among(std::size_t limit, const Numbers& rivals);

    /// Those that mask it after the run, the strictest first.
    Numbers spoilers(std::size_t limit, const Numbers& rivals, const Run& run) const;

    Explorer& explorer_;
    const Model& model_;
    Of of_;
    std::vector<Numbers> read_for_;  // each limit
    Activation is_usually_active_;

    // All that Z3 has said of the limits of the last restriction, which serves for their other targets.
    std::size_t restriction_ = 0;
    std::map<std::size_t, std::vector<Answer>> answers_;
};

}  // namespace lockstep::motion
