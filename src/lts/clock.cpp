#include "lts/clock.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <utility>

#include "lts/label_parts.hpp"
#include "lts/trace.hpp"

namespace lockstep::lts {

std::optional<std::uint64_t> elapsed_in(std::string_view label) {
    constexpr std::string_view name = "elapse";
    label.remove_prefix(label.starts_with('?') ? 1 : 0);
    const Application action = label.starts_with(name) ? split_application(label) : Application();
    if (action.name != name || action.arguments.size() != 1) {
        return std::nullopt;
    }
    const std::string_view digits = action.arguments.front();
    std::uint64_t milliseconds = 0;
    const auto [rest, problem] = std::from_chars(digits.begin(), digits.end(), milliseconds);
    return problem == std::errc() && rest == digits.end() ? std::optional(milliseconds) : std::nullopt;
}

std::uint64_t longest_exact_tick(std::span<const std::string> labels) {
    std::uint64_t tick = 0;
    std::uint64_t waited = 0;
    for (const std::string& label : labels) {
        if (const std::optional<std::uint64_t> milliseconds = elapsed_in(label)) {
            waited += std::min(*milliseconds, UINT64_MAX - waited);
        } else {
            tick = std::gcd(tick, std::exchange(waited, 0));
        }
    }
    return tick;
}

std::optional<Clock> Clock::of(const Alphabet& labels) {
    std::vector<Clock> found;
    for (LabelId label = 0; label < labels.size(); ++label) {
        const std::uint64_t tick = elapsed_in(labels[label].text).value_or(0);
        if (tick > 0 && labels[label].direction <= Direction::input) {
            found.push_back({label, tick});
        }
    }
    return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

std::uint64_t Clock::advance(std::uint64_t milliseconds) {
    const std::uint64_t part = milliseconds % tick_;
    const bool carries = part >= tick_ - remainder_;
    remainder_ = carries ? part - (tick_ - remainder_) : remainder_ + part;
    return milliseconds / tick_ + (carries ? 1 : 0);
}

std::vector<Cue> resolve_cues(std::span<const Location> places, const Alphabet& labels, std::optional<Clock>& clock) {
    const auto is_time = [&](const Location& place) {
        return elapsed_in(place.text()) && (clock || !find_label(place, labels));
    };
    std::vector<Location> others(places.begin(), places.end());
    std::erase_if(others, is_time);
    const std::vector<LabelId> resolved = resolve_labels(others, labels);
    std::vector<Cue> cues;
    cues.reserve(places.size());
    for (auto label = resolved.begin(); const Location& place : places) {
        cues.push_back(!is_time(place) ? Cue{*label++}
                       : clock         ? Cue{clock->label(), clock->advance(elapsed_in(place.text()).value())}
                                       : Cue{0, 0});
    }
    return cues;
}

}  // namespace lockstep::lts
