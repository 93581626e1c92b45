#include "logic/space.hpp"

#include <algorithm>

#include "base/budget.hpp"

namespace lockstep::logic {

Flags Space::satisfying(const data::Expr& condition) const {
    const lts::Predicate predicate = system.predicate(condition);
    Flags holds(known);
    std::vector<lts::Word> batch;
    for (std::size_t first = 0; first < known; first += lts::max_batch) {
        poll_current_budget();
        const std::size_t count = std::min(lts::max_batch, known - first);
        batch.clear();
        for (std::size_t i = first; i < first + count; ++i) {
            for (const lts::Word word : state(i)) {
                batch.push_back(word);
            }
        }
        predicate(batch, std::span(holds).subspan(first, count));
    }
    return holds;
}

bool Space::can_deadlock() const {
    for (lts::StateId id = 0; id < known; ++id) {
        if (graph.edges(id).empty()) {
            return true;
        }
    }
    return false;
}

std::vector<Transition> Path::transitions(lts::StateId start) const {
    std::vector<Transition> all;
    all.reserve(steps.size());
    for (const lts::Edge step : steps) {
        all.emplace_back(std::exchange(start, step.target), step);
    }
    return all;
}

void Path::tighten() {
    if (!loop || *loop == steps.size()) {
        return;
    }
    const std::size_t length = steps.size() - *loop;
    const auto begin = steps.begin() + *loop;
    std::size_t period = 1;
    while (length % period != 0 || !std::equal(begin + period, steps.end(), begin)) {
        ++period;
    }
    steps.resize(*loop + period);

    const auto source = [&](std::size_t step) { return step == 0 ? 0 : steps[step - 1].target; };
    while (*loop > 0 && steps[*loop - 1] == steps.back() && source(*loop - 1) == source(steps.size() - 1)) {
        steps.pop_back();
        --*loop;
    }
}

}  // namespace lockstep::logic
