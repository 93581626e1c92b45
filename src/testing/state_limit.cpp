#include "testing/state_limit.hpp"

namespace lockstep::testing {

std::optional<std::string> try_to_store(Budget& budget, const std::function<void(Budget&)>& search) {
    if (budget.limits().max_states) {
        search(budget);
        return std::nullopt;
    }
    Limits limits = budget.limits();
    limits.max_states = most_stored_states;
    Budget limited(budget, limits, [&](const std::string& progress) { budget.poll([&] { return progress; }); });
    std::optional<std::string> stopped = until_stopped([&] { search(limited); });
    budget.poll();
    return stopped;
}

}  // namespace lockstep::testing
