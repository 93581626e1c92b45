#pragma once

#include <string>
#include <vector>

#include "generate/artifact.hpp"
#include "generate/target.hpp"
#include "motion/check/findings.hpp"

namespace lockstep::motion {

std::vector<generate::Target> all_targets();

/// Throws `InputError` for a target that is none of those.
void require_supported(generate::Target target);

/// Throws `InputError` for a model that the target cannot hold.
generate::Artifact artifact_for(const Model& model, generate::Target target);

/// The safety layer, its header, and a main file that speaks the adapter protocol.
generate::Artifact to_layer(const Model& model, bool is_c);

/// A query for each result of `check`, in the same order, after one on the assumptions.
generate::Artifact to_queries(const Model& model);

/// What the script prints before its answer.
constexpr std::string_view assumptions_query = "assumptions";
std::string query_name(const Model& model, const Result& instance);

/// The stem of the files, and the sentence that heads them.
std::string stem_of(const Model& model);
std::string banner_of(const Model& model);

}  // namespace lockstep::motion
