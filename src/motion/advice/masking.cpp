#include "motion/advice/masking.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <span>
#include <utility>

namespace lockstep::motion {
namespace {

/// `step` for one restriction, since its time grows with the whole model.
bool is_active_after(const Model& model, std::size_t number, std::span<const Situation> steps) {
    const Restriction& restriction = model.restrictions[number];
    bool is_active = false;
    for (const Situation& step : steps) {
        is_active = evaluate(model, restriction.activation, step) != 0 ||
                    (is_active && restriction.deactivation && evaluate(model, *restriction.deactivation, step) != 1);
    }
    return is_active;
}

}  // namespace

Masking::Masking(Explorer& explorer, Of of)
    : explorer_(explorer),
      model_(explorer.now().model()),
      of_(of),
      is_usually_active_(step(model_, Activation(model_.restrictions.size()), explorer.usual()).active) {
    for (std::size_t limit = 0; limit < model_.limits.size(); ++limit) {
        read_for_.push_back(explorer.now().dependencies().read_for(limit));
    }
}

Masking::Answer Masking::ask(std::size_t limit, const Numbers& rivals) {
    if (std::exchange(restriction_, model_.limits[limit].restriction) != model_.limits[limit].restriction) {
        answers_.clear();
    }
    std::vector<Answer>& known = answers_[limit];
    if (known.empty()) {
        known.push_back({among(limit, {})});
    }

    // It goes on from the earlier question that had the most of these rivals, and no others.
    Answer answer = *std::ranges::max_element(known, {}, [&](const Answer& one) -> std::size_t {
        return !std::ranges::includes(rivals, one.rivals) ? 0 : one.run ? 1 + one.rivals.size() : SIZE_MAX;
    });
    while (answer.run) {
        Numbers others;
        std::ranges::set_difference(rivals, answer.rivals, std::back_inserter(others));
        Numbers more = spoilers(limit, others, *answer.run);
        if (more.empty()) {
            break;
        }
        more.resize(std::min(more.size(), 1 + answer.rivals.size() / 2));
        more.insert(more.end(), answer.rivals.begin(), answer.rivals.end());
        answer.rivals = as_set(std::move(more));
        answer.run = among(limit, answer.rivals);
        known.push_back(answer);
    }
    return answer;
}

std::optional<Run> Masking::among(std::size_t limit, const Numbers& rivals) {
    Moment& now = explorer_.now();
    Formulas& f = now.formulas();
    const Kind own = model_.limits[limit].kind;
    std::vector masked{now.some_below(rivals, own, now.limit(limit), true)};
    if (of_ == Of::outputs) {
        masked.push_back(own == Kind::relative ? f.less_equal(f.number(1), now.limit(limit)) : Formulas::no);
        for (const Kind kind : kinds) {
            masked.push_back(now.some_below(rivals, kind, f.number(0), true));
        }
    }
    Numbers limits = rivals;
    limits.push_back(limit);
    return explorer_.find(now.dependencies().slice(limits), f.all({now.applies(limit), f.negation(f.any(masked))}));
}

Numbers Masking::spoilers(std::size_t limit, const Numbers& rivals, const Run& run) const {
    const auto is_unusual = [&](std::size_t sensor) {
        return std::ranges::any_of(run,
                                   [&](const Readings& step) { return step[sensor] != explorer_.usual()[sensor]; });
    };
    Numbers found = rivals;
    std::erase_if(found, [&](std::size_t rival) {
        return !is_usually_active_[model_.limits[rival].restriction] &&
               std::ranges::none_of(read_for_[rival], is_unusual);
    });
    if (found.empty()) {
        return found;
    }
    std::vector<Situation> steps;
    steps.reserve(run.size());
    for (const Readings& readings : run) {
        steps.push_back({readings});
    }
    const Limit& own = model_.limits[limit];
    const Number bound = evaluate(model_, own.value, steps.back()).value_or(0);
    std::multimap<Number, std::size_t> by_value;
    for (const std::size_t number : found) {
        const Limit& rival = model_.limits[number];
        if (is_active_after(model_, rival.restriction, steps)) {
            const Number value = evaluate(model_, rival.value, steps.back()).value_or(0);
            if ((rival.kind == own.kind && value <= bound) || (of_ == Of::outputs && value <= 0)) {
                by_value.emplace(value, number);
            }
        }
    }
    const auto numbers = std::views::values(by_value);
    return {numbers.begin(), numbers.end()};
}

}  // namespace lockstep::motion
