#pragma once

#include <memory>

#include "cli/commands.hpp"
#include "lts/subject.hpp"

namespace lockstep::cli {

/// The command's one model as test intentions see it, with its warnings shown.
std::unique_ptr<lts::Subject> load_subject(Context& context);

}  // namespace lockstep::cli
