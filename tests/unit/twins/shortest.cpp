#include "shortest.hpp"

#include <functional>

namespace lockstep::twin {
namespace {

/// For each state or position, the fewest steps that lead there in the wanted way.
using Distances = std::vector<std::size_t>;
constexpr std::size_t never = 1'000'000'000;

Distances at_start(std::size_t size) {
    Distances distances(size, never);
    distances[0] = 0;
    return distances;
}

Distances only(Distances distances, const Set& kept) {
    for (std::size_t i = 0; i < distances.size(); ++i) {
        distances[i] = kept[i] ? distances[i] : never;
    }
    return distances;
}

Distances either(Distances left, const Distances& right) {
    std::ranges::transform(left, right, left.begin(), std::ranges::min);
    return left;
}

Distances repeated(Distances distances, const std::function<Distances(const Distances&)>& step) {
    for (Distances before; before != distances;) {
        before = distances;
        distances = either(before, step(before));
    }
    return distances;
}

std::optional<std::size_t> least(const Distances& distances) {
    const std::size_t steps = std::ranges::min(distances);
    return steps < never ? std::optional(steps) : std::nullopt;
}

Distances advanced(const Distances& from, const Positions& positions) {
    Distances to(from.size(), never);
    for (std::size_t source = 0; source < from.size(); ++source) {
        for (const std::size_t target : positions.next[source]) {
            to[target] = std::min(to[target], from[source] + (positions.all[target].label ? 1 : 0));
        }
    }
    return to;
}

Distances violations(const Temporal& formula, const Distances& from, const Positions& positions) {
    using Op = Temporal::Op;
    const std::vector<Temporal>& parts = formula.operands;
    const auto through = [&](const Set& set) {
        return repeated(from, [&](const Distances& at) { return advanced(only(at, set), positions); });
    };
    switch (formula.op) {
        case Op::implies:
            return violations(parts[1], only(from, positions.where(parts[0])), positions);
        case Op::next:
            return violations(parts[0], advanced(from, positions), positions);
        case Op::always:
            return violations(parts[0], through(Set(true, positions.size())), positions);
        case Op::weak_until: {
            const Set waiting = !positions.where(parts[1]);
            return only(through(waiting), waiting && !positions.where(parts[0]));
        }
        default:
            return only(from, !positions.where(formula));
    }
}

Distances after(const Mu& regular, const Distances& from, const Space& space) {
    using Op = Mu::Op;
    const std::vector<Mu>& parts = regular.operands;
    const auto once = [&](const Distances& at) { return after(parts[0], at, space); };
    switch (regular.op) {
        case Op::choice:
            return either(once(from), after(parts[1], from, space));
        case Op::sequence:
            return after(parts[1], once(from), space);
        case Op::star:
            return repeated(from, once);
        case Op::plus:
            return repeated(once(from), once);
        default:
            break;
    }
    const Set labels = labels_where(regular, space);
    Distances to(from.size(), never);
    for (std::size_t source = 0; source < from.size(); ++source) {
        for (const Step step : space.steps[source]) {
            to[step.target] = std::min(to[step.target], labels[step.label] ? from[source] + 1 : never);
        }
    }
    return to;
}

}  // namespace

std::optional<std::size_t> steps_to_violate(const Temporal& formula, const Positions& positions) {
    return least(violations(formula, at_start(positions.size()), positions));
}

std::optional<std::size_t> steps_to_violate(const Mu& formula, const Space& space) {
    const Distances matches = after(formula.operands[0], at_start(space.size()), space);
    return least(only(matches, !states_where(formula.operands[1], space)));
}

}  // namespace lockstep::twin
