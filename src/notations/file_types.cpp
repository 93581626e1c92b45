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
#include "notations/file_kinds.hpp"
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

enum class States : std::uint8_t { plain, in_table };

struct ModelType {
    const char* extension;
    States states;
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
    ModelType{".pedal", States::plain,
              [](const std::string& path, Budget&, Diagnostics& diagnostics) {
                  return pedal::load(Source::from_file(path), diagnostics);
              }},
    ModelType{".machine", States::plain, nullptr, machine::read},
    ModelType{".scxml", States::plain, nullptr, scxml::read},
    ModelType{".poosl", States::plain, poosl::load},
    ModelType{".mcrl2", States::in_table, mcrl2::load},
    ModelType{".motion", States::in_table, refuse_motion},
    ModelType{".aut", States::plain, load_aut},
    ModelType{".dot", States::plain, load_mealy},
};

constexpr std::array property_types{
    PropertyType{".props", logic::parse_property_file},
    PropertyType{".mcf", logic::parse_formula_file},
};

const auto& type_of(const std::string& path, const auto& types, std::string_view what, std::string_view more = {}) {
    std::vector<std::string> extensions;
    for (const auto& type : types) {
        if (absl::EndsWithIgnoreCase(path, type.extension)) {
            return type;
        }
        extensions.emplace_back(type.extension);
    }
    throw InputError::in_file(path, "cannot tell the notation from the name of this file",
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
    if (const auto kind = kind_of_file(path);
        kind == FileKind::language || kind == FileKind::intentions || kind == FileKind::properties) {
        refuse_other_kinds(path, {FileKind::model});
    }
    for (const std::string& file : settings.languages) {
        auto language = custom::read_language(Source::from_file(file), diagnostics);
        const auto claims = [&](const std::string& extension) { return absl::EndsWithIgnoreCase(path, extension); };
        const bool is_claimed = std::ranges::any_of(language->extensions, claims);
        if (!is_claimed && settings.languages.size() > 1) {
            continue;
        }
        if (!is_claimed && !language->extensions.empty()) {
            refuse_other_kinds(path, {FileKind::model, FileKind::instance});
            if (is_model_file(path)) {
                throw InputError::in_file(
                    path, fmt::format("the models of {} end in {}", language->name, listed(language->extensions, "or")),
                    "this notation is built in, so leave out --language");
            }
        }
        refuse_machine_settings(path, settings, language->name);
        return language;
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
    refuse_other_kinds(path, {FileKind::model});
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

bool is_model_file(const std::string& path) { return kind_of_file(path) == FileKind::model; }

bool has_plain_states(const std::string& path, const Settings& settings) {
    return settings.languages.empty() && std::ranges::any_of(model_types, [&](const ModelType& type) {
               return type.states == States::plain && absl::EndsWithIgnoreCase(path, type.extension);
           });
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
        refuse_other_kinds(path, {FileKind::properties});
        const auto parse = type_of(path, property_types, "a file of properties").parse;
        std::ranges::move(parse(Source::from_file(path), diagnostics), std::back_inserter(properties));
    }
    std::vector<logic::Property> chosen;
    std::vector<std::string> names(model.properties.size());
    std::ranges::transform(model.properties, names.begin(), &logic::Property::name);
    for (const std::string& text : texts) {
        const auto own = std::ranges::find(model.properties, text, &logic::Property::name);
        if (own != model.properties.end()) {
            chosen.push_back(*own);
        } else if (const std::string guess = text.find(' ') == std::string::npos ? suggestion(text, names) : "";
                   !guess.empty()) {
            throw InputError::in_usage("no property is named " + in_quotes(text), guess);
        } else {
            properties.push_back(logic::parse_lone_property(Source::from_text("--property", text), diagnostics));
        }
    }
    diagnostics.throw_if_errors();
    logic::check_properties(properties, model.system->signature(), diagnostics);
    diagnostics.throw_if_errors();
    std::ranges::move(chosen, std::back_inserter(properties));
    return properties;
}

}  // namespace lockstep::notations
