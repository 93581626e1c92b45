#include "motion/solver/slice.hpp"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>
#include <utility>

#include "motion/language/expressions.hpp"

namespace lockstep::motion {

Numbers as_set(Numbers numbers) {
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
    return numbers;
}

Dependencies::Dependencies(const Model& model)
    : model_(model), limits_on_(model.targets()), pairs_(model.sensors.size()), assumed_of_(model.sensors.size()) {
    for (std::size_t limit = 0; limit < model.limits.size(); ++limit) {
        for (const Target target : model.limits[limit].targets) {
            limits_on_[target.number()].push_back(limit);
        }
    }
    std::map<Numbers, Numbers> distances;
    for (std::size_t sensor = 0; sensor < model.sensors.size(); ++sensor) {
        if (model.sensors[sensor].function == 0) {
            distances[model.sensors[sensor].objects].push_back(sensor);
        }
    }
    for (const auto& [objects, sensors] : distances) {
        for (const std::size_t sensor : sensors) {
            pairs_[sensor] = sensors;
        }
    }
    for (const Assumption& assumption : model.assumptions) {
        for (const std::size_t sensor : read_by_assumption_.emplace_back(read_by(assumption.condition))) {
            assumed_of_[sensor].push_back(read_by_assumption_.size() - 1);
        }
    }
}

Numbers Dependencies::restrictions_on(Target target) const {
    Numbers restrictions(limits_on(target).size());
    std::ranges::transform(limits_on(target), restrictions.begin(),
                           [&](std::size_t limit) { return model_.limits[limit].restriction; });
    return as_set(std::move(restrictions));
}

Numbers Dependencies::read_by(ExprId expr) const {
    Numbers sensors;
    for (const ExprId id : parts_of(model_, expr)) {
        if (const Expr& part = model_.exprs[id]; part.op == Expr::Op::sensor) {
            sensors.push_back(part.index);
        }
    }
    return as_set(std::move(sensors));
}

Numbers Dependencies::read_for(std::size_t limit) const {
    const Restriction& restriction = model_.restrictions[model_.limits[limit].restriction];
    Numbers sensors = read_by(model_.limits[limit].value);
    for (const ExprId condition : {restriction.activation, restriction.deactivation.value_or(restriction.activation)}) {
        std::ranges::copy(read_by(condition), std::back_inserter(sensors));
    }
    return as_set(std::move(sensors));
}

Numbers Dependencies::read_for(const Numbers& limits) const {
    Numbers sensors;
    for (const std::size_t limit : limits) {
        std::ranges::copy(read_for(limit), std::back_inserter(sensors));
    }
    return as_set(std::move(sensors));
}

Slice Dependencies::slice(Numbers limits, Numbers restrictions, Numbers sensors) const {
    const auto need = [&](const Numbers& more) { sensors.insert(sensors.end(), more.begin(), more.end()); };
    Slice slice{.limits = as_set(std::move(limits))};
    for (const std::size_t limit : slice.limits) {
        restrictions.push_back(model_.limits[limit].restriction);
        need(read_by(model_.limits[limit].value));
    }
    slice.restrictions = as_set(std::move(restrictions));
    for (const std::size_t number : slice.restrictions) {
        const Restriction& restriction = model_.restrictions[number];
        need(read_by(restriction.activation));
        need(restriction.deactivation ? read_by(*restriction.deactivation) : Numbers());
    }
    absl::flat_hash_set<std::size_t> taken;
    absl::flat_hash_set<std::size_t> assumed;
    while (!sensors.empty()) {
        const std::size_t sensor = sensors.back();
        sensors.pop_back();
        if (!taken.insert(sensor).second) {
            continue;
        }
        need(pairs_[sensor]);
        for (const std::size_t assumption : assumed_of_[sensor]) {
            need(assumed.insert(assumption).second ? read_by_assumption_[assumption] : Numbers());
        }
    }
    slice.sensors = as_set({taken.begin(), taken.end()});
    slice.assumptions = as_set({assumed.begin(), assumed.end()});
    return slice;
}

std::vector<std::pair<Target, Kind>> Dependencies::limits_named_in(ExprId condition) const {
    std::vector<std::pair<Target, Kind>> named;
    for (const ExprId id : parts_of(model_, condition)) {
        if (const Expr& part = model_.exprs[id]; part.op == Expr::Op::below || part.op == Expr::Op::at_most) {
            named.emplace_back(Target::numbered(part.index), part.kind);
        }
    }
    std::ranges::sort(named);
    named.erase(std::ranges::unique(named).begin(), named.end());
    return named;
}

Slice Dependencies::slice_for(ExprId condition) const {
    Numbers limits;
    for (const std::pair<Target, Kind>& named : limits_named_in(condition)) {
        std::ranges::copy_if(limits_on(named.first), std::back_inserter(limits),
                             [&](std::size_t limit) { return model_.limits[limit].kind == named.second; });
    }
    Numbers restrictions;
    for (const ExprId id : parts_of(model_, condition)) {
        if (const Expr& part = model_.exprs[id]; part.op == Expr::Op::active) {
            restrictions.push_back(part.index);
        }
    }
    return slice(std::move(limits), std::move(restrictions), read_by(condition));
}

}  // namespace lockstep::motion
