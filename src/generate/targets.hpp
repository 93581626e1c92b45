#pragma once

#include <string>
#include <vector>

#include "generate/artifact.hpp"
#include "generate/target.hpp"
#include "notations/model.hpp"

namespace lockstep::generate {

Artifact to_c(const Job& job);
Artifact to_cpp(const Job& job);
Artifact to_mcrl2(const Job& job);
Artifact to_poosl(const Job& job);
Artifact to_promela(const Job& job);
Artifact to_smv(const Job& job);
Artifact to_flat_smv(const Job& job);
Artifact to_smt2(const Job& job);
Artifact to_aml(const Job& job);
Artifact to_plantuml(const machine::Chart& chart);

/// Those that are made from a kernel model.
std::vector<Target> all_targets();

/// Those that can be generated from the model. Throws `InputError` if there are none.
std::vector<Target> targets_for(const notations::Model& model);

/// The properties, and after them those that every check of the model includes.
std::vector<logic::Property> with_implicit(const notations::Model& model, std::vector<logic::Property> properties);

/// `path` is the model's file. Throws `InputError` if the target cannot be generated from it.
Artifact generate(const notations::Model& model, const std::string& path, std::span<const logic::Property> properties,
                  Target target);

/// Writes the files into the folder, which is made if need be, and returns their paths. No file is put in place
/// before all are written. Throws `InputError` rather than replace one that was not generated.
std::vector<std::string> save(const Artifact& artifact, const std::string& folder);

}  // namespace lockstep::generate
