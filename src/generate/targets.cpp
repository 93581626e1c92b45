#include "generate/targets.hpp"

#include <deque>
#include <filesystem>

#include "base/output_file.hpp"
#include "generate/names.hpp"
#include "generate/scxml/document.hpp"
#include "logic/implicit.hpp"
#include "notations/machine/lower/lower.hpp"

namespace lockstep::generate {

std::vector<Target> all_targets() {
    std::vector<Target> all;
    while (all.size() <= static_cast<std::size_t>(Target::aml)) {
        all.push_back(static_cast<Target>(all.size()));
    }
    return all;
}

std::vector<Target> targets_for(const notations::Model& model) {
    if (!model.kernel && !model.as_mcrl2) {
        throw InputError::in_usage(
            "generating from this notation is not supported",
            "'explore -o' writes its state space, and 'crosscheck --artifact' judges a file against it");
    }
    std::vector<Target> targets = model.kernel ? all_targets() : std::vector{Target::mcrl2};
    if (model.chart && fits_scxml(*model.chart)) {
        targets.push_back(Target::scxml);
    }
    return targets;
}

std::vector<logic::Property> with_implicit(const notations::Model& model, std::vector<logic::Property> properties) {
    for (logic::Property& property : logic::implicit_properties(model.system->signature())) {
        property.is_implicit = false;  // each gets a verdict
        properties.push_back(std::move(property));
    }
    return properties;
}

Artifact generate(const notations::Model& model, const std::string& path, std::span<const logic::Property> properties,
                  Target target) {
    constexpr std::array generators{to_c, to_cpp, to_mcrl2, to_poosl, to_promela, to_smv, to_flat_smv, to_smt2, to_aml};
    if (target == Target::plantuml) {
        return model.chart ? to_plantuml(*model.chart)
                           : throw InputError::in_usage("only a state machine can be drawn with PlantUML",
                                                        "'explore -o FILE.dot' draws the state space of any model");
    }
    if (target == Target::scxml) {
        return model.chart ? to_scxml(*model.chart, std::filesystem::path(path).stem(), properties)
                           : throw InputError::in_usage("only a state machine can be written as SCXML",
                                                        "that is a .machine or an .scxml file");
    }
    if (!model.kernel && std::ranges::count(targets_for(model), target) == 0) {
        throw InputError::in_usage("this target is not supported for this notation", "it can be written as mcrl2");
    }
    const std::string name = std::filesystem::path(path).stem();
    if (model.chart && model.kernel->traits.tick > 1 && (target == Target::c || target == Target::cpp)) {
        return generators[static_cast<std::size_t>(target)](
            {machine::lower_by_milliseconds(model.chart), properties, name, model.chart.get()});
    }
    if (model.kernel) {
        return generators[static_cast<std::size_t>(target)]({*model.kernel, properties, name, model.chart.get()});
    }
    Artifact artifact{.files = {{as_identifier(name) + ".mcrl2", model.as_mcrl2()}}};
    for (const logic::Property& property : properties) {
        if (property.kind != logic::Property::Kind::no_deadlock) {
            artifact.omissions.push_back({&property, "properties are not translated for this notation"});
        }
    }
    return artifact;
}

std::vector<std::string> save(const Artifact& artifact, const std::string& folder,
                              std::span<const std::string> inputs) {
    std::vector<std::string> paths;
    std::deque<OutputFile> drafts;
    for (const Artifact::File& file : artifact.files) {
        const std::filesystem::path path = std::filesystem::path(folder) / file.path;
        require_folder(path.parent_path());
        require_writable(paths.emplace_back(path), inputs);
        drafts.emplace_back(path).write(file.text);
    }
    std::ranges::for_each(drafts, &OutputFile::commit);
    return paths;
}

}  // namespace lockstep::generate
