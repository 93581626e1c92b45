#include "motion/language/read.hpp"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "motion/language/checker.hpp"

namespace lockstep::motion {
namespace {

constexpr int max_arity = 8;

Declared declared(const syntax::Name& name) { return {name.text, name.location}; }

/// Where something is wrong the model gets a stand-in, and `Checker::finish` throws.
class Declarations {
  public:
    Declarations(Model& model, Checker& checker, Diagnostics& diagnostics)
        : model_(model), checker_(checker), diagnostics_(diagnostics) {}

    void add_context(const syntax::File& file) {
        std::ranges::transform(file.objects, std::back_inserter(model_.objects), declared);
        for (const syntax::Geometry& geometry : file.geometries) {
            model_.geometries.push_back({declared(geometry.name), geometry.is_user_dependent});
        }
        model_.functions.push_back({{"Distance", {}}, 2, true, {.length = 1}, Number(0), std::nullopt});
        for (const syntax::Function& function : file.functions) {
            model_.functions.push_back(signature(function));
        }
        for (std::size_t i = 0; i < file.functions.size(); ++i) {
            set_range(model_.functions[i + 1], file.functions[i]);
        }
    }

    void add(const syntax::Restriction& written) {
        Restriction restriction{declared(written.name), checker_.condition(written.activation, false).value_or(0)};
        if (written.deactivation) {
            restriction.deactivation = checker_.condition(*written.deactivation, false);
            warn_of_misuse(*written.deactivation, written.activation);
        }
        for (const syntax::Limit& limit : written.limits) {
            restriction.limits.push_back(model_.limits.size());
            model_.limits.push_back(checked(limit));
        }
        model_.restrictions.push_back(std::move(restriction));
    }

    void add(const std::vector<syntax::Assumption>& assumptions) {
        Names names("assumption", {}, diagnostics_);
        for (const auto& [name, condition] : assumptions) {
            names.declare(name);
            model_.assumptions.push_back({declared(name), checker_.condition(condition, false).value_or(0)});
        }
    }

    void add(const std::vector<syntax::Property>& properties) {
        Names names("property", {}, diagnostics_);
        for (const auto& [name, text, is_goal, condition] : properties) {
            if (name.text != text) {
                names.declare(name);
            }
            model_.properties.push_back(
                {declared(name), text, is_goal, checker_.condition(condition, true).value_or(0)});
        }
    }

  private:
    void warn_of_misuse(const syntax::Term& deactivation, const syntax::Term& activation) {
        if (deactivation.location.text() == "true") {
            diagnostics_.warning(deactivation.location, "this deactivation has no effect",
                                 "without one, a restriction ends as soon as its activation does not hold");
        } else if (deactivation.location.text() == activation.location.text()) {
            diagnostics_.warning(deactivation.location, "this deactivation is the same as the activation",
                                 "the activation goes first, so once the restriction is active it stays so");
        }
    }

    /// With the arity 0 if it is faulty.
    Function signature(const syntax::Function& written) {
        Function function{declared(written.name), 0, written.is_symmetric};
        if (function.name == "move" || function.name == "speed") {
            diagnostics_.error(function.location, "a function cannot be named " + in_quotes(function.name),
                               "that is a label of the adapter protocol");
        }
        const Unit* const unit = written.unit ? checker_.unit(*written.unit) : nullptr;
        const Number arity = written.arity.number ? *written.arity.number : Number(0);
        if (arity < 1 || arity > max_arity || arity.get_den() != 1 || !written.arity.head.text.empty()) {
            diagnostics_.error(written.arity.location, fmt::format("a function takes from 1 to {} objects", max_arity));
        } else if (unit != nullptr || !written.unit) {
            function.arity = arity.get_num().get_ui();
            function.dimension = unit != nullptr ? unit->dimension : Dimension{};
        }
        return function;
    }

    void set_range(Function& function, const syntax::Function& written) {
        const auto bound = [&](const std::optional<syntax::Term>& term) {
            return term && function.arity > 0
                       ? checker_.constant(*term, function.dimension, "a bound of " + in_quotes(function.name))
                       : std::nullopt;
        };
        function.low = bound(written.low);
        function.high = bound(written.high);
        if (function.low && function.high && *function.low > *function.high) {
            diagnostics_.error(function.location, "the range of " + in_quotes(function.name) + " is empty",
                               "the lower bound comes first");
        }
    }

    Limit checked(const syntax::Limit& written) {
        Limit limit{written.location, model_.restrictions.size(), written.kind};
        std::set<Target> seen;
        for (const syntax::Term& term : written.targets) {
            const std::optional<Target> target = checker_.target(term);
            if (!target) {
                continue;
            }
            if (!seen.insert(*target).second) {
                diagnostics_.warning(term.location, "this limit names " + spell(model_, *target) + " twice");
            } else if (limit.kind == Kind::absolute && !limit.targets.empty() &&
                       target->movement != limit.targets[0].movement) {
                diagnostics_.error(term.location, "one absolute limit cannot be on a rotation and a translation",
                                   "their speeds have different units; write two limits");
            } else {
                limit.targets.push_back(*target);
            }
        }
        if (!limit.targets.empty()) {
            const Movement movement = limit.targets[0].movement;
            const char* const role = limit.kind == Kind::relative     ? "a relative limit"
                                     : movement == Movement::rotation ? "an absolute limit on a rotation"
                                                                      : "an absolute limit on a translation";
            limit.value = checker_.quantity(written.value, dimension_of(limit.kind, movement), role).value_or(0);
        }
        return limit;
    }

    Model& model_;
    Checker& checker_;
    Diagnostics& diagnostics_;
};

}  // namespace

std::vector<std::shared_ptr<const Source>> read_property_files(std::span<const std::string> files) {
    std::vector<std::shared_ptr<const Source>> properties;
    for (const std::string& file : files) {
        if (!absl::EndsWithIgnoreCase(file, ".props")) {
            throw InputError::in_file(file, "this type of file is not supported as properties of a .motion model",
                                      "the name of such a file ends in .props");
        }
        properties.push_back(Source::from_file(file));
    }
    return properties;
}

bool is_motion_file(const std::string& path) { return absl::EndsWithIgnoreCase(path, ".motion"); }

Model read_model(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics,
                 std::span<const std::shared_ptr<const Source>> properties) {
    const syntax::File file = syntax::parse(source, diagnostics);
    std::vector<syntax::Property> given;
    for (const std::shared_ptr<const Source>& text : properties) {
        std::ranges::move(syntax::parse_properties(text, diagnostics), std::back_inserter(given));
    }
    diagnostics.throw_if_errors();
    if (file.objects.empty() && file.restrictions.empty()) {
        throw InputError(Location{source, 0, 0}, "this model has no object", "declare one, as in: object Table");
    }

    Model model{.source = source};
    Checker checker(file, model, diagnostics);
    Declarations declarations(model, checker, diagnostics);
    declarations.add_context(file);
    for (const syntax::Restriction& restriction : file.restrictions) {
        declarations.add(restriction);
    }
    declarations.add(file.assumptions);
    // The model's own properties keep their sensors in any case, so that a witness has all that `run` asks for.
    declarations.add(file.properties);
    declarations.add(given);
    checker.finish();
    if (!properties.empty()) {
        model.properties.erase(model.properties.begin(), model.properties.end() - std::ssize(given));
    }
    return model;
}

}  // namespace lockstep::motion
