#pragma once

#include <memory>

#include "base/diagnostic.hpp"
#include "notations/custom/reader/ast.hpp"

namespace lockstep::custom::reader {

/// The tree of one file. After a mistake it goes on at the next declaration or equation, and keeps what it has read.
ast::File parse_file(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics);

}  // namespace lockstep::custom::reader
