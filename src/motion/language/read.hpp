#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "motion/model.hpp"

namespace lockstep::motion {

bool is_motion_file(const std::string& path);

/// Throws `InputError`, also for a name that does not end in `.props`.
std::vector<std::shared_ptr<const Source>> read_property_files(std::span<const std::string> files);

/// If there are `properties`, each a `.props` file or a text from the command line, they take the place of the model's
/// own. Throws `InputError`.
Model read_model(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics,
                 std::span<const std::shared_ptr<const Source>> properties = {});

}  // namespace lockstep::motion
