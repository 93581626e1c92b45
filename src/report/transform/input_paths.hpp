#pragma once

#include <string>
#include <vector>

#include "transform/engine/run.hpp"

namespace lockstep::report {

/// EMF's paths to input objects, each within its own file.
class InputPaths {
  public:
    explicit InputPaths(const transform::Inputs& inputs);

    std::string of(transform::ObjectId object) const;

  private:
    metamodel::Paths paths_;
    std::vector<std::string> starts_;  // for each root of all the files, how its paths start
};

}  // namespace lockstep::report
