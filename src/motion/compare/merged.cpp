#include "motion/compare/merged.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "motion/advice/assembly.hpp"
#include "motion/language/words.hpp"

namespace lockstep::motion {
namespace {

std::map<std::string, const Function*> functions_read(const Model& model) {
    std::map<std::string, const Function*> functions;
    for (const Sensor& sensor : model.sensors) {
        functions[model.functions[sensor.function].name] = &model.functions[sensor.function];
    }
    return functions;
}

void require_same_functions(const Model& left, const Model& right) {
    Diagnostics errors;
    const auto theirs = functions_read(left);
    for (const auto& [name, own] : functions_read(right)) {
        const Function& other = theirs.contains(name) ? *theirs.at(name) : *own;
        const bool has_same_type =
            own->arity == other.arity && own->is_symmetric == other.is_symmetric && own->dimension == other.dimension;
        if (!has_same_type || own->low != other.low || own->high != other.high) {
            errors.error(own->location,
                         fmt::format("{} has another {} in {}", in_quotes(name), has_same_type ? "range" : "type",
                                     printable(left.source->name())),
                         has_same_type ? "a reading in only one range stops only one model; to compare the rest, give "
                                         "both the same range"
                                       : "give both the same number of objects, symmetry and kind of unit");
        }
    }
    errors.throw_if_errors();
}

void warn_of_own_parts(const Merged::Side& side, const Merged::Side& other, Diagnostics& diagnostics) {
    const std::string name = printable(other.model.source->name());
    const Numbers objects = as_set(other.objects);
    for (std::size_t object = 0; object < side.objects.size(); ++object) {
        if (const Declared& own = side.model.objects[object];
            !std::ranges::binary_search(objects, side.objects[object])) {
            diagnostics.warning(own.location, fmt::format("{} has no object {}", name, in_quotes(own.name)),
                                "it counts as having no limits there");
        }
    }
    Numbers known = as_set(other.sensors);
    std::vector<std::string> names;
    Location first;
    for (const Expr& expr : side.model.exprs) {
        if (expr.op == Expr::Op::sensor && !std::ranges::binary_search(known, side.sensors[expr.index])) {
            known.insert(std::ranges::lower_bound(known, side.sensors[expr.index]), side.sensors[expr.index]);
            names.push_back(spell_sensor(side.model, expr.index));
            first = first ? first : expr.location;
        }
    }
    if (!names.empty()) {
        diagnostics.warning(first, fmt::format("{} does not read {}", name, listed(names, "or")),
                            "this model stops every movement while a reading is missing; such runs are left out");
    }
}

}  // namespace

Merged::Merged(const Model& left, const Model& right, Diagnostics& diagnostics) : sides{{{left}, {right}}} {
    require_same_functions(left, right);
    Assembly assembly;
    std::array<std::map<ExprId, const Assumption*>, 2> assumed;
    for (std::size_t number = 0; number < sides.size(); ++number) {
        Side& side = sides[number];
        assembly.take_from(side.model);
        for (std::size_t object = 0; object < side.model.objects.size(); ++object) {
            side.objects.push_back(assembly.object(object));
        }
        for (std::size_t sensor = 0; sensor < side.model.sensors.size(); ++sensor) {
            side.sensors.push_back(assembly.sensor(sensor));
        }
        side.limits_on.resize(left.targets() + right.targets());
        for (std::size_t limit = 0; limit < side.model.limits.size(); ++limit) {
            for (const Target target : side.model.limits[limit].targets) {
                side.limits_on[Target{side.objects[target.object], target.movement}.number()].push_back(
                    assembly.limit(limit));
            }
        }
        std::ranges::transform(side.limits_on, side.limits_on.begin(), as_set);
        for (const Assumption& assumption : side.model.assumptions) {
            assumed[number].emplace(assembly.expr(assumption.condition), &assumption);
        }
    }
    both = std::move(assembly.model);
    both.source = left.source;
    both.units = left.units;
    both.units.insert(both.units.end(), right.units.begin(), right.units.end());
    for (std::size_t number = 0; number < sides.size(); ++number) {
        warn_of_own_parts(sides[number], sides[1 - number], diagnostics);
        for (const auto& [condition, assumption] : assumed[number]) {
            if (!assumed[1 - number].contains(condition)) {
                diagnostics.warning(assumption->location,
                                    fmt::format("this assumption is not used, since {} does not make it",
                                                printable(sides[1 - number].model.source->name())),
                                    "to leave out the readings that it rules out, copy it there");
            } else if (number == 0) {
                both.assumptions.push_back({*assumption, condition});
            }
        }
    }
}

}  // namespace lockstep::motion
