#include <string>
#include <vector>

#include "cli/motion/commands.hpp"
#include "motion/language/read.hpp"

namespace lockstep::cli {

bool is_about_motion(const Options& options) {
    return motion::is_motion_file(options.model) || motion::is_motion_file(options.other_model) ||
           options.notation == "motion";
}

motion::Model load_motion(Context& context, const std::string& path) {
    const Options& options = context.options;
    if (!motion::is_motion_file(path)) {
        throw InputError::in_file(path, "this is not a .motion file", "a .motion model only goes with another one");
    }
    const std::shared_ptr<const Source> source = Source::from_file(path);
    std::vector<std::shared_ptr<const Source>> properties = motion::read_property_files(options.property_files);
    for (const std::string& text : options.properties) {
        properties.push_back(Source::from_text("--property", text));
    }
    motion::Model model = motion::read_model(source, context.diagnostics, properties);
    context.show_warnings();
    return model;
}

}  // namespace lockstep::cli
