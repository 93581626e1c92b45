// What `ClauseBuilder` does with the objects of a metamodel: `model`, `x.name`, `feature`, `objects` and `is_a`.

#include "notations/custom/reader/navigation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "notations/custom/reader/clause_builder.hpp"
#include "notations/custom/reader/forms.hpp"

namespace lockstep::custom::reader {
namespace {

using metamodel::ClassId;
using metamodel::FeatureId;
using rules::Builtin;
using rules::Expr;

/// The expression for what a view holds.
Expr viewed(Scope& scope, const View& view, const Location& location) {
    std::vector<View>& views = scope.language.abstract_syntax->views;
    const auto place = std::ranges::find(views, view) - views.begin();
    if (place == std::ssize(views)) {
        views.push_back(view);
    }
    return computed(location, Builtin::lookup,
                    row_of(Expr{.kind = Expr::Kind::model, .location = location},
                           Expr{.kind = Expr::Kind::number, .location = location, .number = place}));
}

std::optional<ClassId> class_named(Scope& scope, UnitId unit, const ast::Name& name) {
    if (!scope.sort_names.resolve(unit, name, "the metamodel has no such class")) {
        return std::nullopt;
    }
    const std::vector<ast::Name>& names = scope.classes->names;
    const auto found = std::ranges::find(names, name.text, &ast::Name::text);
    if (found == names.end()) {
        const bool is_renamed = std::ranges::count(names, name.text + "_", &ast::Name::text) > 0;
        scope.diagnostics.error(name.location, in_quotes(name.text) + " is not a class",
                                is_renamed ? fmt::format("the class of that name is written {}_", name.text)
                                           : "a class of the metamodel is needed here");
        return std::nullopt;
    }
    return static_cast<ClassId>(found - names.begin());
}

constexpr ClassId any_class = UINT32_MAX;

/// The features of this name that the class has, or for `any_class` that objects of the sort can have. None after a
/// report.
std::vector<FeatureId> features_named(Scope& scope, Sort sort, ClassId type, const ast::Name& name) {
    const metamodel::Metamodel& metamodel = *scope.classes->metamodel;
    std::vector<FeatureId> found;
    std::vector<std::string> others;
    for (FeatureId id = 0; id < metamodel.features.size(); ++id) {
        const metamodel::Feature& feature = metamodel.features[id];
        if (feature.is_kept && (type != any_class ? metamodel.is_a(type, feature.owner)
                                                  : scope.sorts.unify(sort, scope.class_sorts[feature.owner]))) {
            others.push_back(feature.name);
            found.insert(found.end(), feature.name == name.text ? 1 : 0, id);
        }
    }
    if (found.empty()) {
        std::ranges::sort(others);
        others.erase(std::ranges::unique(others).begin(), others.end());
        scope.diagnostics.error(
            name.location,
            fmt::format("{} has no feature {}",
                        type != any_class ? scope.classes->names[type].text : scope.sorts.show(sort),
                        in_quotes(name.text)),
            suggestion(name.text, others, others.empty() ? "" : "it has " + listed(others, "and")));
    }
    const auto shown = [&](FeatureId id) {
        return fmt::format("{} in {}", scope.sorts.show(scope.feature_sorts[id]),
                           scope.classes->names[metamodel.features[id].owner].text);
    };
    for (const FeatureId id : found) {
        if (!scope.sorts.unify(scope.feature_sorts[id], scope.feature_sorts[found.front()])) {
            scope.diagnostics.error(
                name.location,
                fmt::format("{} has the sort {}, but {}", in_quotes(name.text), shown(found.front()), shown(id)),
                fmt::format(R"(name the class, as in feature(x, {}, "{}"))",
                            scope.classes->names[metamodel.features[id].owner].text, name.text));
            return {};
        }
    }
    return found;
}

/// A function from an object to its value in the view, with a fault at `location` for one that is not in it.
rules::DefinitionId define_getter(Scope& scope, const View& view, const std::string& name, const Location& location) {
    const Expr object{.kind = Expr::Kind::variable, .location = location};
    const Expr table = viewed(scope, view, location);
    const Expr complaint{.kind = Expr::Kind::text,
                         .location = location,
                         .text = "this is no object of the model with the feature " + in_quotes(name)};
    const Expr value{.kind = Expr::Kind::conditional,
                     .location = location,
                     .operands = {computed(location, Builtin::has_key, {table, object}),
                                  computed(location, Builtin::lookup, {table, object}),
                                  computed(location, Builtin::fail, {complaint})}};
    const rules::Clause clause{.location = location,
                               .inputs = {{.kind = rules::Pattern::Kind::bind}},
                               .outputs = {value},
                               .slots = {"object"}};
    std::vector<rules::Definition>& definitions = scope.language.program.definitions;
    definitions.push_back({name, location, true, 1, 1, {clause}});
    return static_cast<rules::DefinitionId>(definitions.size() - 1);
}

}  // namespace

void adopt_metamodel(Scope& scope) {
    const auto unit =
        std::ranges::find_if(scope.members, [&](UnitId id) { return scope.units[id].classes.has_value(); });
    if (unit == scope.members.end()) {
        return;
    }
    scope.classes = &*scope.units[*unit].classes;
    AbstractSyntax& syntax = scope.language.abstract_syntax.emplace(AbstractSyntax{scope.classes->metamodel});
    const auto symbol_of = [&](const std::string& name) {
        return static_cast<rules::Symbol>(scope.constructor_names.find(*unit, name).value_or(0));
    };
    for (const auto& [name, location] : scope.classes->names) {
        syntax.constructors.push_back(symbol_of(name));
        scope.class_sorts.push_back(scope.resolve(*unit, ast::Sort{.location = location, .name = name}));
    }
    std::ranges::transform(scope.classes->first_literals, std::back_inserter(syntax.first_literals), symbol_of);
    for (const ast::Sort& sort : scope.classes->sorts) {
        scope.feature_sorts.push_back(scope.resolve(*unit, sort));
    }
}

void start_at_class(Scope& scope, UnitId unit) {
    const ast::File& file = scope.units[unit].file;
    if (file.start) {
        scope.start_class = class_named(scope, unit, *file.start);
    } else if (unit == scope.root) {
        scope.diagnostics.error(file.syntaxes.front().name.location, "the language has a metamodel and a grammar",
                                "its models are XMI files, so declare this sort with 'type'");
    }
    if (scope.start_class) {
        // A model must have that root, whether or not a rule asks for it.
        viewed(scope, {View::Kind::root, *scope.start_class}, {});
    }
}

Expr ClauseBuilder::root_object(const ast::Term& term, Sort sort) {
    if (!scope_.start_class) {
        error(term.location, "'model' needs the class of a model's root",
              "name it, as in 'start Net', or go through 'objects(Class)'");
        sorts_.unify(sort, Sorts::broken);
        return {};
    }
    require(term, scope_.class_sorts[*scope_.start_class], sort);
    return viewed(scope_, {View::Kind::root, *scope_.start_class}, term.location);
}

std::optional<ClassId> ClauseBuilder::class_of(const ast::Term& term) {
    if (term.kind == ast::Term::Kind::construct && term.operands.empty()) {
        return class_named(scope_, unit_, term.name);
    }
    error(term.location, "expected the name of a class");
    return std::nullopt;
}

Expr ClauseBuilder::navigation(const ast::Term& term, Sort sort) {
    const std::string& name = term.name.text;
    const std::vector<ast::Term>& operands = term.operands;
    if (scope_.classes == nullptr) {
        error(term.location, "only the objects of a metamodel have features", "take a term apart with a pattern");
    } else if (name == "." ||
               (name == "feature" && operands.size() == 3 && operands[2].kind == ast::Term::Kind::text)) {
        return feature(term, sort);
    } else if (name == "objects" && operands.size() == 1) {
        if (const std::optional<ClassId> type = class_of(operands[0])) {
            require(term, sorts_.list(scope_.class_sorts[*type]), sort);
            return viewed(scope_, {View::Kind::objects, *type}, term.location);
        }
    } else if (name == "is_a" && operands.size() == 2) {
        if (const std::optional<ClassId> type = class_of(operands[1])) {
            require(term, Sorts::truth, sort);
            return computed({}, Builtin::has_key,
                            row_of(viewed(scope_, {View::Kind::members, *type}, term.location),
                                   expression(operands[0], scope_.class_sorts[*type])));
        }
    } else {
        error(term.location, "these are not the arguments of " + in_quotes(name),
              R"(write objects(Class), is_a(x, Class) or feature(x, Class, "name"))");
    }
    sorts_.unify(sort, Sorts::broken);
    return {};
}

Expr ClauseBuilder::feature(const ast::Term& term, Sort sort) {
    const ast::Name& name = term.operands.back().name;
    const bool has_class = term.operands.size() == 3;
    const ClassId type = has_class ? class_of(term.operands[1]).value_or(any_class) : any_class;
    const Sort owner = type != any_class ? scope_.class_sorts[type] : has_class ? Sorts::broken : sorts_.unknown();
    Expr object = expression(term.operands.front(), owner);
    std::vector<FeatureId> features;
    if (const Sorts::Kind kind = sorts_.kind(owner); kind == Sorts::Kind::named) {
        features = features_named(scope_, owner, type, name);
    } else if (kind != Sorts::Kind::broken) {
        error(term.operands.front().location,
              fmt::format("this has the sort {}, so it has no features", sorts_.show(owner)),
              kind == Sorts::Kind::list ? "an optional feature is a list too; take its elements with 'x in ...'" : "");
    }
    if (features.empty()) {
        sorts_.unify(sort, Sorts::broken);
        return {};
    }
    require(term, scope_.feature_sorts[features.front()], sort);
    const View view{.kind = View::Kind::feature, .features = std::move(features)};
    return {.kind = Expr::Kind::call,
            .definition = define_getter(scope_, view, name.text, term.location),
            .operands = row_of(std::move(object))};
}

}  // namespace lockstep::custom::reader
