// Two outputs differ for some request exactly if one model has a limit that is stricter than all of that kind in the
// other, and than the request itself, while the other does not stop the movement. That is never a limit that both
// have, so there are only questions about those that differ.

#include "motion/compare/compare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "motion/advice/masking.hpp"
#include "motion/check/confirm.hpp"
#include "motion/compare/merged.hpp"

namespace lockstep::motion {
namespace {

/// Requests go from the inverse of ten to this power to ten to this power, as floating point does.
constexpr int most_digits = 300;

using LimitsInForce = std::array<std::optional<InForce>, 2>;

/// Fills in the target and the run.
LimitsInForce replay(const Merged::Side& from, const Difference& difference, Difference::Side& side) {
    Situation last{.active = Activation(from.model.restrictions.size())};
    for (const Readings& readings : difference.run) {
        Readings& own = side.run.emplace_back();
        for (const std::size_t sensor : from.sensors) {
            own.push_back(readings[sensor]);
        }
        last = step(from.model, last.active, own);
    }
    const auto object = std::ranges::find(from.objects, difference.target.object);
    if (object == from.objects.end()) {
        return {};
    }
    side.target = {static_cast<std::size_t>(object - from.objects.begin()), difference.target.movement};
    return last.limits[side.target->number()];
}

/// The length of `output`, but exact.
void answer(const Number& request, const LimitsInForce& limits, Difference::Side& side) {
    side.output = request;
    side.limits.clear();
    for (const Kind kind : kinds) {
        if (const std::optional<InForce>& least = limits[static_cast<std::size_t>(kind)]) {
            const Number allowed = std::max<Number>(0, least->value * (kind == Kind::relative ? request : 1));
            if (allowed < side.output) {
                side.output = allowed;
                side.limits = least->limits;
            }
        }
    }
}

/// Throws `Undecided` unless the interpreter agrees.
Difference confirmed(const Merged& merged, Difference difference) {
    if (!std::ranges::all_of(difference.run, [&](const Readings& step) { return is_possible(merged.both, step); })) {
        reject_witness();
    }
    auto& [left, right] = difference.sides;
    const std::array limits{replay(merged.sides[0], difference, left), replay(merged.sides[1], difference, right)};
    Number scale = 1;
    for (int digits = 0; digits < most_digits; ++digits, scale *= 10) {
        for (const Number& request : {Number(10 * scale), Number(1 / scale)}) {
            answer(request, limits[0], left);
            answer(request, limits[1], right);
            if (left.output != right.output) {
                difference.request = request;
                return difference;
            }
        }
    }
    reject_witness();
}

std::optional<Difference> difference_on(Target target, const Merged& merged, const Dependencies& dependencies,
                                        Masking& masking, std::string& reason) {
    for (std::size_t side = 0; side < merged.sides.size(); ++side) {
        const Numbers& rivals = merged.sides[1 - side].limits_on[target.number()];
        for (const std::size_t limit : merged.sides[side].limits_on[target.number()]) {
            try {
                Masking::Answer answer =
                    std::ranges::binary_search(rivals, limit) ? Masking::Answer{} : masking.ask(limit, rivals);
                if (answer.run) {
                    answer.rivals.push_back(limit);
                    return confirmed(merged, {target, *answer.run, dependencies.slice(answer.rivals).sensors});
                }
            } catch (const Undecided& undecided) {
                reason = undecided.what();
            }
        }
    }
    return std::nullopt;
}

}  // namespace

Comparison compare(const Model& left, const Model& right, Budget& budget, Diagnostics& diagnostics) {
    Merged merged(left, right, diagnostics);
    Comparison comparison;
    const std::optional<std::string> stopped = until_stopped([&] {
        try {
            const Dependencies dependencies(merged.both);
            Solver solver(budget);
            Explorer explorer(dependencies, solver);
            Masking masking(explorer, Masking::Of::outputs);
            for (std::size_t number = 0; number < merged.both.targets(); ++number) {
                budget.poll([&] { return fmt::format("{} of {} targets", number, merged.both.targets()); });
                auto found = difference_on(Target::numbered(number), merged, dependencies, masking, comparison.reason);
                if (found) {
                    comparison.differing.push_back(found->target);
                }
                if (!comparison.difference) {
                    comparison.difference = std::move(found);
                }
            }
        } catch (const Undecided& undecided) {
            comparison.reason = undecided.what();
        }
    });
    if (stopped) {
        comparison.reason = "stopped " + *stopped;
    }
    comparison.both = std::move(merged.both);
    return comparison;
}

}  // namespace lockstep::motion
