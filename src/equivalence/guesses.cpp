#include "equivalence/guesses.hpp"

#include <algorithm>

#include "explore/search.hpp"
#include "lts/pilot.hpp"

namespace lockstep::equivalence {
namespace {

/// The error state does not tell whether the step into it was a guess.
bool may_have_guessed(const lts::Run& run, const lts::System& system) {
    const std::optional<std::size_t> guessed = system.signature().traits.guessed;
    return guessed && (system.values(run.last())[*guessed] != 0 || lts::has_failed(system, run.last()));
}

}  // namespace

bool can_guess(const lts::System& system, Budget& budget) {
    const std::optional<std::size_t> guessed = system.signature().traits.guessed;
    if (!guessed) {
        return false;
    }
    const data::Expr condition = data::reference(system.signature().variables, *guessed);
    explore::Search search(system, budget, {{.condition = &condition, .traced = false}});
    while (!search.complete() && !search.trace_to(0)) {
        search.advance();
    }
    return search.trace_to(0).has_value();
}

bool is_certain(const Comparison& comparison, const std::vector<const notations::Model*>& models, Budget& budget) {
    const auto& difference = comparison.difference;
    if (difference && difference->ending == TraceDifference::Ending::step &&
        !may_have_guessed(difference->runs[left], *models[left]->semantics) &&
        !may_have_guessed(difference->runs[right], *models[right]->semantics)) {
        return true;
    }
    return std::ranges::none_of(models,
                                [&](const notations::Model* model) { return can_guess(*model->system, budget); });
}

}  // namespace lockstep::equivalence
