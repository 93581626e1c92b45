#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/source.hpp"
#include "lts/alphabet.hpp"

namespace lockstep::lts {

/// No trace lets more ticks pass, but for those in which no timer runs.
constexpr std::uint64_t max_ticks = 1'000'000;

/// The N of `elapse(N)`.
std::optional<std::uint64_t> elapsed_in(std::string_view label);

/// The longest tick with which each of these labels, but for `elapse(N)`, falls on a tick. Zero if any will do.
std::uint64_t longest_exact_tick(std::span<const std::string> labels);

/// Turns milliseconds into the one input by which time passes in a model with timers.
class Clock {
  public:
    /// Nothing unless just one input is `elapse(N)`.
    static std::optional<Clock> of(const Alphabet& labels);

    LabelId label() const { return label_; }
    std::uint64_t tick() const { return tick_; }

    /// The whole ticks that are now over. What remains counts towards the next.
    std::uint64_t advance(std::uint64_t milliseconds);

  private:
    Clock(LabelId label, std::uint64_t tick) : label_(label), tick_(tick) {}

    LabelId label_;
    std::uint64_t tick_;
    std::uint64_t remainder_ = 0;
};

/// A line of a trace.
struct Cue {
    LabelId label = 0;
    std::optional<std::uint64_t> ticks;  // for `elapse(N)`; with no clock they are 0, and the label means nothing
};

/// Like `resolve_labels`, but any `elapse(N)` will do.
std::vector<Cue> resolve_cues(std::span<const Location> places, const Alphabet& labels, std::optional<Clock>& clock);

}  // namespace lockstep::lts
