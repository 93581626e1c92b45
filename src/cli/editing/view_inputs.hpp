#pragma once

#include "cli/commands.hpp"
#include "view/origin.hpp"

namespace lockstep::cli {

/// For `view`, and for the commands that save a page. Throws `InputError`.
inline view::Inputs view_inputs(const Options& options) {
    view::Inputs inputs{options.model,      options.files,    settings_of(options),
                        options.metamodels, options.formulas, options.shown};
    inputs.files.insert(inputs.files.end(), options.property_files.begin(), options.property_files.end());
    inputs.files.insert(inputs.files.end(), options.contracts.begin(), options.contracts.end());
    return inputs;
}

}  // namespace lockstep::cli
