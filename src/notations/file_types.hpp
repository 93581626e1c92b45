#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "logic/property.hpp"
#include "lts/subject.hpp"
#include "notations/model.hpp"
#include "notations/random_notation.hpp"

namespace lockstep::notations {

/// Loads a model in the notation that the settings or else the end of its name tell. A machine's time passes by a
/// divisor of `tick`. Throws `InputError`.
Model load_model(const std::string& path, Budget& budget, Diagnostics& diagnostics, const Settings& settings = {},
                 std::uint64_t tick = 0);

/// Null unless the model is in a user's language that is composed with SATEL. Throws `InputError`.
std::unique_ptr<lts::Subject> load_subject(const std::string& path, Budget& budget, Diagnostics& diagnostics,
                                           const Settings& settings);

/// Whether the end of the name is that of a built-in notation.
bool is_model_file(const std::string& path);

/// Whether the words of a state mean the same in every process, and are no number in a table that grows on demand.
bool has_plain_states(const std::string& path, const Settings& settings);

/// Throws `InputError` if there is none of this name.
RandomNotation random_notation(const std::string& name);

/// What `check` is to decide: the properties in these files and texts or, with none given, deadlock freedom and the
/// model's own. Throws `InputError`.
std::vector<logic::Property> load_properties(const Model& model, std::span<const std::string> paths,
                                             std::span<const std::string> texts, Diagnostics& diagnostics);

}  // namespace lockstep::notations
