#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/diagnostic.hpp"
#include "data/parser.hpp"
#include "logic/property.hpp"
#include "lts/system.hpp"

namespace lockstep::logic {

/// Parses `property NAME: ...`, as it stands in a model.
Property parse_declaration(data::Parser& parser);

/// Parses a `.props` file.
std::vector<Property> parse_property_file(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

/// Parses an `.mcf` file, whose one property is named after it.
std::vector<Property> parse_formula_file(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

/// Parses a property from the command line, where the name is optional.
Property parse_lone_property(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

/// Checks the names and types in the properties, and that no two have the same name.
void check_properties(std::span<Property> properties, const lts::Signature& signature, Diagnostics& diagnostics);

}  // namespace lockstep::logic
