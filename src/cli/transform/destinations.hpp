#pragma once

#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "transform/transformation.hpp"

namespace lockstep::cli {

struct Destination {
    transform::LayerId layer = 0;
    std::string file;
};

/// Which layers' outputs `-o` asks for, and where they go: to `output`, or into it if it is a folder, which this
/// creates. Of a path in the rules, only the last name is used. Throws `InputError`.
std::vector<Destination> destinations(const transform::Transformation& transformation, const std::string& output,
                                      Diagnostics& diagnostics);

}  // namespace lockstep::cli
