#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <tuple>

#include "motion/check/confirm.hpp"
#include "motion/check/violations.hpp"

namespace lockstep::motion {

/// Finds the witnesses in which one limit is to blame.
///
/// It starts with the limit alone, which is a small question and the same for all its targets. Rivals can only take
/// violations away, so mostly that settles it. Otherwise the interpreter runs the witness on the whole model, and the
/// rivals that spoil it there join the question.
class Blame {
  public:
    explicit Blame(Explorer& explorer) : explorer_(explorer), dependencies_(explorer.now().dependencies()) {}

    std::optional<Witness> witness(Pattern pattern, Target target, std::size_t limit);

    /// Whether the limit can be zero or less while it applies.
    bool can_stop(std::size_t limit) { return alone(Pattern::deadlock, limit, 0).witness.has_value(); }

  private:
    struct Trial {
        std::optional<Witness> witness;
        std::optional<Replayed> replayed;  // once that is needed
    };

    /// `pair` is a distance, and only counts for `monotone`.
    std::optional<Witness> in_whole(Pattern pattern, Target target, std::size_t limit, std::size_t pair);
    Trial& alone(Pattern pattern, std::size_t limit, std::size_t pair);
    std::optional<Witness> among(Pattern pattern, std::size_t limit, std::size_t pair, const Numbers& rivals);

    Explorer& explorer_;
    const Dependencies& dependencies_;
    std::map<std::size_t, Closer> closer_;
    std::map<std::tuple<Pattern, std::size_t, std::size_t>, Trial> alone_;
};

}  // namespace lockstep::motion
