#include "cli/subject_loading.hpp"

#include "notations/file_types.hpp"
#include "testing/subject/model_subject.hpp"

namespace lockstep::cli {

std::unique_ptr<lts::Subject> load_subject(Context& context) {
    const Options& options = context.options;
    std::unique_ptr<lts::Subject> subject =
        notations::load_subject(options.model, context.budget, context.diagnostics, settings_of(options));
    if (!subject) {
        subject = testing::subject_of(context.load(options.model), options.relabelling, options.outputs, context.budget,
                                      context.diagnostics);
    } else if (!options.relabelling.empty() || !options.outputs.empty()) {
        throw InputError::in_usage("--hide, --keep, --rename and --outputs are not supported for this model's tests",
                                   "its language says what its inputs and outputs are, with 'compose SATEL'");
    }
    context.show_warnings();
    return subject;
}

}  // namespace lockstep::cli
