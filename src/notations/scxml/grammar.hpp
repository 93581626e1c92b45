#pragma once

#include <functional>

#include "base/diagnostic.hpp"
#include "notations/scxml/xml.hpp"

namespace lockstep::scxml {

/// Holds a document to the elements and attributes of SCXML and of our namespace. Throws `InputError`.
void check_grammar(const Element& root, Diagnostics& diagnostics);

/// Visits an element and those of SCXML in it, in document order. It passes over what is only data, such as a chart
/// in a `<content>`.
void for_each_element(const Element& element, const std::function<void(const Element&)>& visit);

}  // namespace lockstep::scxml
