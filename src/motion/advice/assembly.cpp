#include "motion/advice/assembly.hpp"

#include <algorithm>

#include "base/budget.hpp"

namespace lockstep::motion {
namespace {

/// The place of the first item that had this key.
template <class Places, class Item>
std::size_t place_of(Places& places, const typename Places::key_type& key, std::vector<Item>& items, const Item& item) {
    const auto [entry, is_new] = places.try_emplace(key, items.size());
    if (is_new) {
        items.push_back(item);
    }
    return entry->second;
}

}  // namespace

void Assembly::take_from(const Model& from) {
    from_ = &from;
    taken_.clear();
    sensors_taken_.clear();
}

std::size_t Assembly::object(std::size_t number) {
    return place_of(objects_, from_->objects[number].name, model.objects, from_->objects[number]);
}

std::size_t Assembly::sensor(std::size_t number) {
    sensors_taken_.insert(number);
    Sensor sensor = from_->sensors[number];
    const Function& function = from_->functions[sensor.function];
    const Geometry& geometry = from_->geometries[sensor.geometry];
    place_of(functions_, from_->functions.front().name, model.functions, from_->functions.front());
    sensor.function = place_of(functions_, function.name, model.functions, function);
    sensor.geometry = place_of(geometries_, geometry.name, model.geometries, geometry);
    for (std::size_t& argument : sensor.objects) {
        argument = object(argument);
    }
    if (function.is_symmetric) {
        std::ranges::sort(sensor.objects);
    }
    return place_of(sensors_, sensor, model.sensors, sensor);
}

ExprId Assembly::expr(ExprId number) {
    if (const auto known = taken_.find(number); known != taken_.end()) {
        return known->second;
    }
    checkpoint();
    Expr node = from_->exprs[number];
    for (ExprId& operand : node.operands) {
        operand = expr(operand);
    }
    node.index = node.op == Expr::Op::sensor ? sensor(node.index) : 0;
    return taken_[number] = static_cast<ExprId>(
               place_of(exprs_, {node.op, node.operands, node.index, node.number}, model.exprs, node));
}

std::size_t Assembly::limit(std::size_t number) {
    const Limit& old = from_->limits[number];
    Restriction restriction = from_->restrictions[old.restriction];
    restriction.limits.clear();
    restriction.activation = expr(restriction.activation);
    if (restriction.deactivation) {
        restriction.deactivation = expr(*restriction.deactivation);
    }
    const Limit limit{.location = old.location,
                      .restriction = place_of(restrictions_, {restriction.activation, restriction.deactivation},
                                              model.restrictions, restriction),
                      .kind = old.kind,
                      .value = expr(old.value)};
    const std::size_t count = model.limits.size();
    const std::size_t place = place_of(limits_, {limit.restriction, limit.kind, limit.value}, model.limits, limit);
    if (place == count) {
        model.restrictions[limit.restriction].limits.push_back(place);
    }
    return place;
}

}  // namespace lockstep::motion
