#pragma once

#include <map>
#include <set>
#include <string>

#include "notations/model.hpp"
#include "notations/scxml/abstractions.hpp"
#include "notations/scxml/variables.hpp"
#include "notations/scxml/xml.hpp"

namespace lockstep::scxml {

/// Declares the variables of a document, with the ranges that it or the command line gives, and gives up on those
/// that can change where the model does not see it. Throws `InputError`.
void declare_variables(const Element& root, const notations::Settings& settings, Variables& variables,
                       Abstractions& abstractions);

/// The initial values that the command line sets.
std::map<std::string, Text> given_values(const Element& root, const notations::Settings& settings,
                                         const Variables& variables);

/// The variables that an element and those in it might write.
std::set<std::string> written_by(const Element& element);

/// The variable that a location such as `a.b[0]` starts with; empty if it starts with something else.
std::string variable_in(const Text& location);

}  // namespace lockstep::scxml
