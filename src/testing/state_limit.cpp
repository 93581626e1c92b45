#include "testing/state_limit.hpp"

namespace lockstep::testing {

std::optional<std::string> try_within(const Limits& limits, Budget& budget,
                                      const std::function<void(Budget&)>& search) {
    Budget limited(budget, limits, [&](const std::string& progress) { budget.poll([&] { return progress; }); });
    std::optional<std::string> stopped = until_stopped([&] { search(limited); });
    budget.poll();
    return stopped;
}

std::optional<std::string> try_to_store(const lts::System& system, Budget& budget,
                                        const std::function<void(Budget&)>& search) {
    if (budget.limits().max_states) {
        search(budget);
        return std::nullopt;
    }
    Limits limits = budget.limits();
    constexpr std::uint64_t most_bits = 1'000'000'000;
    limits.max_states = std::min(most_stored_states, most_bits / std::max<std::uint64_t>(system.signature().bits, 1));
    return try_within(limits, budget, search);
}

}  // namespace lockstep::testing
