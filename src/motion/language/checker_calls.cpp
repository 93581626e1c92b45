// The terms that name objects, movements and restrictions.

#include <fmt/core.h>

#include <algorithm>

#include "motion/language/checker.hpp"

namespace lockstep::motion {

using Form = syntax::Term::Form;
using Op = Expr::Op;
using Result = Checker::Result;

std::optional<std::size_t> Checker::bare_name(const Term& term, const Names& names, const char* what) {
    if (term.form != Form::reference || term.index) {
        return error(term.location, fmt::format("expected the name of {}", what));
    }
    return names.find(term.head);
}

std::optional<Target> Checker::target(const Term& term) {
    if (term.form != Form::reference || !term.index) {
        return error(term.location, "expected an object and a movement", "as in CArm[Rotation] or Table[Translation]");
    }
    const std::optional<std::size_t> object = objects_.find(term.head);
    const auto* const movement = std::ranges::find(movement_names, term.index->text);
    if (movement == movement_names.end()) {
        return error(term.index->location, "unknown movement " + in_quotes(term.index->text),
                     "the movements are Rotation and Translation");
    }
    return object ? std::optional(Target{*object, static_cast<Movement>(movement - movement_names.begin())})
                  : std::nullopt;
}

Result Checker::call(const Term& term) {
    const std::string& name = term.head.text;
    if (term.index) {
        return sensor(term);
    }
    if (name == "min" || name == "max") {
        return extremum(term);
    }
    if (name == "still") {
        return still(term);
    }
    if (name != "abs" && name != "active") {
        return functions_.has(name)
                   ? error(term.head.location, in_quotes(name) + " needs a model", "as in " + name + "[Actuals](...)")
                   : error(term.head.location, "unknown operation " + in_quotes(name),
                           "there are min, max and abs, and in properties active and still");
    }
    if (term.parts.size() != 1) {
        return error(term.location, in_quotes(name) + " takes one argument");
    }
    if (name == "abs") {
        return signed_value(term, Op::abs);
    }
    const std::optional<std::size_t> restriction = bare_name(term.parts[0], restrictions_, "a restriction");
    return restriction ? builder_.add({.op = Op::active, .location = term.location, .index = *restriction})
                       : std::nullopt;
}

Result Checker::sensor(const Term& term) {
    const std::optional<std::size_t> function = functions_.find(term.head);
    const std::optional<std::size_t> geometry = term.index ? geometries_.find(*term.index) : std::nullopt;
    std::vector<std::size_t> objects;
    for (const Term& part : term.parts) {
        if (const auto object = bare_name(part, objects_, "an object")) {
            objects.push_back(*object);
        }
    }
    if (!function || !geometry || objects.size() < term.parts.size() || model_.functions[*function].arity == 0) {
        return std::nullopt;
    }
    const Function& declared = model_.functions[*function];
    if (objects.size() != declared.arity) {
        return error(term.location, fmt::format("{} takes {}, not {}", in_quotes(declared.name),
                                                counted(declared.arity, "object"), objects.size()));
    }
    if (declared.is_symmetric) {
        std::ranges::sort(objects);
    }
    Expr expr{.location = term.location, .dimension = declared.dimension};
    if (*function != 0 || objects[0] != objects[1]) {
        const auto [entry, is_new] = sensors_.try_emplace({*function, *geometry, objects}, sensors_.size());
        if (is_new) {
            model_.sensors.push_back(entry->first);
        }
        expr.op = Op::sensor;
        expr.index = entry->second;
    }
    return builder_.add(std::move(expr));
}

Result Checker::still(const Term& term) {
    std::vector<Result> standing;
    const auto stands = [&](Target target, const Location& place) {
        const auto is_zero = [&](Kind kind) {
            const Result zero = builder_.add({.location = place, .dimension = dimension_of(kind, target.movement)});
            return add({.op = Op::at_most, .location = place, .index = target.number(), .kind = kind}, {&zero, 1});
        };
        standing.push_back(add(Op::disjunction, place, {is_zero(Kind::absolute), is_zero(Kind::relative)}));
    };
    for (const Term& part : term.parts) {
        if (const auto one = part.index ? target(part) : std::nullopt) {
            stands(*one, part.location);
        } else if (const auto object = part.index ? std::nullopt : bare_name(part, objects_, "an object")) {
            stands({*object, Movement::rotation}, part.location);
            stands({*object, Movement::translation}, part.location);
        }
    }
    return add({.op = Op::conjunction, .location = term.location}, standing);
}

Result Checker::limit_comparison(const Term& term) {
    const bool is_mirrored = term.parts[0].form != Form::limit;
    const Term& limit = term.parts[is_mirrored ? 1 : 0];
    const Kind kind = limit.head.text == "absolute" ? Kind::absolute : Kind::relative;
    const std::optional<Target> limited = target(limit.parts[0]);
    if (!limited) {
        return std::nullopt;
    }
    const Result bound = quantity(term.parts[is_mirrored ? 0 : 1], dimension_of(kind, limited->movement),
                                  fmt::format("the {} limit on {}", limit.head.text, spell(model_, *limited)));
    const auto is = [&](Op op) {
        return add({.op = op, .location = term.location, .index = limited->number(), .kind = kind}, {&bound, 1});
    };
    const auto is_not = [&](Op op) { return add(Op::negation, term.location, {is(op)}); };
    const std::string& symbol = term.operators[0].text;
    if (symbol == "==") {
        return add(Op::conjunction, term.location, {is(Op::at_most), is_not(Op::below)});
    }
    if (symbol == "!=") {
        return add(Op::disjunction, term.location, {is(Op::below), is_not(Op::at_most)});
    }
    const bool or_equal = symbol.ends_with('=');
    return symbol.starts_with('<') != is_mirrored ? is(or_equal ? Op::at_most : Op::below)
                                                  : is_not(or_equal ? Op::below : Op::at_most);
}

}  // namespace lockstep::motion
