#pragma once

#include <memory>
#include <string>

#include "base/budget.hpp"
#include "lts/subject.hpp"
#include "notations/custom/language.hpp"
#include "notations/model.hpp"

namespace lockstep::custom {

/// Unless the language lists the labels of a model, this searches all its states for them. Throws `InputError`, and
/// `Stopped` at a limit.
notations::Model load(const std::shared_ptr<const Language>& language, const std::string& path, Budget& budget,
                      Diagnostics& diagnostics);

/// The model through the language's composition with SATEL, which it must have. Throws `InputError`.
std::unique_ptr<lts::Subject> load_subject(const std::shared_ptr<const Language>& language, const std::string& path,
                                           Budget& budget, Diagnostics& diagnostics);

}  // namespace lockstep::custom
