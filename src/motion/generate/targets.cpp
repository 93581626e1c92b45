#include "motion/generate/targets.hpp"

#include <filesystem>

#include "base/text.hpp"
#include "generate/c_family.hpp"

namespace lockstep::motion {
namespace {

std::string name_of(const Model& model) { return std::filesystem::path(model.source->name()).stem(); }

}  // namespace

std::string stem_of(const Model& model) { return generate::stem_of({{}, {}, name_of(model)}); }
std::string banner_of(const Model& model) { return generate::banner_of({{}, {}, name_of(model)}); }

std::vector<generate::Target> all_targets() {
    return {generate::Target::c, generate::Target::cpp, generate::Target::smt2};
}

void require_supported(generate::Target target) {
    if (std::ranges::count(all_targets(), target) == 0) {
        throw InputError::in_usage(
            "the target " + in_quotes(generate::name_of(target)) + " is not supported for .motion files",
            "they can be written as c, cpp or smt2");
    }
}

generate::Artifact artifact_for(const Model& model, generate::Target target) {
    require_supported(target);
    return target == generate::Target::smt2 ? to_queries(model) : to_layer(model, target == generate::Target::c);
}

}  // namespace lockstep::motion
