#include "notations/file_types.hpp"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/text.hpp"
#include "logic/property_parser.hpp"
#include "lts/aut_reader.hpp"
#include "lts/clock.hpp"
#include "lts/label_parts.hpp"
#include "lts/mealy_file.hpp"
#include "notations/custom/load.hpp"
#include "notations/machine/load.hpp"
#include "notations/machine/random/random_machine.hpp"
#include "notations/machine/random/simplify.hpp"
#include "notations/machine/reader/read.hpp"
#include "notations/mcrl2/load.hpp"
#include "notations/pedal/load.hpp"
#include "notations/pedal/random_model.hpp"
#include "notations/pedal/simplify.hpp"
#include "notations/poosl/load.hpp"
#include "notations/scxml/reader.hpp"

namespace lockstep::notations {
namespace {

struct ModelType {
    const char* extension;
    Model (*load)(const std::string& path, Budget& budget, Diagnostics& diagnostics);

    /// In place of `load`, for a state machine.
    std::shared_ptr<machine::Chart> (*read)(const std::shared_ptr<const Source>& source, const Settings& settings,
                                            Diagnostics& diagnostics);
};

struct PropertyType {
    const char* extension;
    std::vector<logic::Property> (*parse)(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);
};

Model load_aut(const std::string& path, Budget& budget, Diagnostics& /*diagnostics*/) {
    return as_model(lts::read_aut(path, budget));
}

Model load_mealy(const std::string& path, Budget& budget, Diagnostics& /*diagnostics*/) {
    return as_model(lts::to_graph(lts::read_mealy(path), budget));
}

/// The commands take these on a way of their own.
Model refuse_motion(const std::string& path, Budget& /*budget*/, Diagnostics& /*diagnostics*/) {
    throw InputError::in_file(path, "a .motion model is no transition system",
                              "it only goes with another .motion model");
}

constexpr std::array model_types{
    ModelType{".pedal", [](const std::string& path, Budget&,
                           Diagnostics& diagnostics) { return pedal::load(Source::from_file(path), diagnostics); }},
    ModelType{".machine", nullptr, machine::read},
    ModelType{".scxml", nullptr, scxml::read},
    ModelType{".poosl", poosl::load},
    ModelType{".mcrl2", mcrl2::load},
    ModelType{".motion", refuse_motion},
    ModelType{".aut", load_aut},
    ModelType{".dot", load_mealy},
};

constexpr std::array property_types{
    PropertyType{".props", logic::parse_property_file},
    PropertyType{".mcf", logic::parse_formula_file},
};

constexpr const char* use_of_rules = "'lockstep transform' runs a transformation, and 'lockstep prove' checks it";
constexpr const char* use_of_contracts = "contracts go to 'lockstep prove', or to 'lockstep transform --contracts'";
constexpr const char* use_of_metamodels = "a metamodel goes to --metamodel of 'lockstep transform' or 'lockstep prove'";

constexpr std::array transformation_types{
    std::pair{".dsltrans", use_of_rules},
    std::pair{".rules", use_of_rules},
    std::pair{".syvolt", use_of_contracts},
    std::pair{".contracts", use_of_contracts},
    std::pair{".ecore", use_of_metamodels},
    std::pair{".metamodel", use_of_metamodels},
    std::pair{".xmi", +"an XMI model is an input of 'lockstep transform'; for a notation of your own, give --language"},
};

const auto& type_of(const std::string& path, const auto& types, std::string_view what, std::string_view more = {}) {
    std::vector<std::string> extensions;
    for (const auto& type : types) {
        if (absl::EndsWithIgnoreCase(path, type.extension)) {
            return type;
        }
        extensions.emplace_back(type.extension);
    }
    for (const auto& [extension, use] : transformation_types) {
        if (absl::EndsWithIgnoreCase(path, extension)) {
            throw InputError::in_file(path, fmt::format("this type of file is not supported as {}", what), use);
        }
    }
    throw InputError::in_file(path, fmt::format("this type of file is not supported as {}", what),
                              fmt::format("the name of {} ends in {}{}", what, listed(extensions, "or"), more));
}

void refuse_machine_settings(const std::string& path, const Settings& settings, std::string_view models) {
    if (settings.semantics || !settings.constants.empty() || !settings.ranges.empty()) {
        const char* const option = settings.semantics ? "--semantics" : settings.ranges.empty() ? "--set" : "--range";
        throw InputError::in_file(path, fmt::format("{} is not supported for {} files", option, models),
                                  "it is for state machines");
    }
}

/// Of several, the first that claims the end of the file's name.
std::shared_ptr<const custom::Language> language_of(const std::string& path, const Settings& settings,
                                                    Diagnostics& diagnostics) {
    for (const char* const other : {".lang", ".satel", ".props", ".mcf"}) {
        if (absl::EndsWithIgnoreCase(path, other)) {
            throw InputError::in_file(path, fmt::format("a {} file is no model", other), "the model comes first");
        }
    }
    for (const std::string& file : settings.languages) {
        auto language = custom::read_language(Source::from_file(file), diagnostics);
        const auto claims = [&](const std::string& extension) { return absl::EndsWithIgnoreCase(path, extension); };
        if (settings.languages.size() == 1 || std::ranges::any_of(language->extensions, claims)) {
            refuse_machine_settings(path, settings, language->name);
            return language;
        }
    }
    throw InputError::in_file(path, "none of the languages is for this type of file",
                              "a language names the endings of its models' files, as in: files \".hall\"");
}

RandomModel drawn(const std::string& text, std::vector<std::string> (*simplify)(const std::string&)) {
    return {text, [=] {
                std::vector<RandomModel> all;
                std::ranges::transform(simplify(text), std::back_inserter(all),
                                       [&](const std::string& other) { return drawn(other, simplify); });
                return all;
            }};
}

}  // namespace

Model load_model(const std::string& path, Budget& budget, Diagnostics& diagnostics, const Settings& settings,
                 std::uint64_t tick) {
    if (!settings.languages.empty()) {
        const auto language = language_of(path, settings, diagnostics);
        return custom::load(language, path, budget, diagnostics);
    }
    const ModelType& type = type_of(path, model_types, "a model", "; for a notation of your own, give --language");
    if (type.read != nullptr) {
        Settings untimed = settings;
        std::erase_if(untimed.labels,
                      [](const std::string& label) { return lts::split_application(label).name == "elapse"; });
        const std::shared_ptr<machine::Chart> chart = type.read(Source::from_file(path), untimed, diagnostics);
        chart->tick = std::gcd(tick, lts::longest_exact_tick(settings.labels));
        return machine::load(chart, diagnostics);
    }
    refuse_machine_settings(path, settings, type.extension);
    return type.load(path, budget, diagnostics);
}

std::unique_ptr<lts::Subject> load_subject(const std::string& path, Budget& budget, Diagnostics& diagnostics,
                                           const Settings& settings) {
    if (settings.languages.empty()) {
        return nullptr;
    }
    const auto language = language_of(path, settings, diagnostics);
    return language->satel ? custom::load_subject(language, path, budget, diagnostics) : nullptr;
}

bool is_model_file(const std::string& path) {
    return std::ranges::any_of(model_types,
                               [&](const ModelType& type) { return absl::EndsWithIgnoreCase(path, type.extension); });
}

RandomNotation random_notation(const std::string& name) {
    if (name == "machine") {
        return {".machine", [](Random& random) { return drawn(machine::random_machine(random), machine::simplified); }};
    }
    if (name != "pedal") {
        throw InputError::in_usage("random models in the notation " + in_quotes(name) + " are not supported",
                                   "choose pedal, machine or motion, or give --language");
    }
    return {".pedal", [](Random& random) {
                const std::size_t actions = random.between(2, 5);
                return drawn(pedal::reprinted(pedal::random_model(random, {actions, random.between(1, 4), 0, true})),
                             pedal::simplified);
            }};
}

std::vector<logic::Property> load_properties(const Model& model, std::span<const std::string> paths,
                                             std::span<const std::string> texts, Diagnostics& diagnostics) {
    std::vector<logic::Property> properties;
    if (paths.empty() && texts.empty()) {
        properties = model.properties;
        if (std::ranges::count(properties, logic::Property::Kind::no_deadlock, &logic::Property::kind) == 0) {
            properties.insert(properties.begin(), {.name = "no deadlock", .text = "no deadlock"});
        }
        return properties;
    }
    for (const std::string& path : paths) {
        const auto parse = type_of(path, property_types, "a property file").parse;
        std::ranges::move(parse(Source::from_file(path), diagnostics), std::back_inserter(properties));
    }
    for (const std::string& text : texts) {
        properties.push_back(logic::parse_lone_property(Source::from_text("--property", text), diagnostics));
    }
    diagnostics.throw_if_errors();
    logic::check_properties(properties, model.system->signature(), diagnostics);
    diagnostics.throw_if_errors();
    return properties;
}

}  // namespace lockstep::notations
