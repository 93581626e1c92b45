#pragma once

#include <string_view>

#include "generate/names.hpp"
#include "generate/spelling.hpp"

namespace lockstep::generate {

constexpr Reserved poosl_words{
    "abort and case channels class cluster currentTime data default delay do else extends false fi if import importlib "
    "init instances interrupt les messages methods native new nil od or par ports process rap return sel self skip "
    "switch system then true variables while with Boolean String Integer In Out Start Handle Controller controller "
    "elapse"};

/// POOSL has no enumerations, so their values are strings.
std::string_view poosl_type(const data::TypePtr& type);
Spelling poosl_spelling(const Names& names);

/// The one process class and the system. `write_handle` writes the method that takes a step and calls itself.
/// `temporaries` are declarations of further variables.
Artifact poosl_system(const Job& job, const kernel::Model& model, const Names& names,
                      std::span<const std::string> temporaries, const std::function<void(Lines&)>& write_handle);

/// For a model that is no handler: each step is one statement. Throws `InputError` if a step has a choice in it.
Artifact poosl_in_steps(const Job& job);

}  // namespace lockstep::generate
