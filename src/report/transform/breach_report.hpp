#pragma once

#include <string>

#include "report/json.hpp"
#include "report/transform/input_paths.hpp"
#include "transform/engine/run.hpp"

namespace lockstep::report {

/// Tells where contracts do not hold on one run.
class BreachReport {
  public:
    explicit BreachReport(const transform::Run& run) : run_(run), paths_(run.inputs()) {}

    /// Indented lines: one for each object, and then the part of the contract that is to blame.
    std::string text(const transform::Contract& contract, const transform::Breach& breach) const;

    /// `objects` and `failed`.
    Json json(const transform::Contract& contract, const transform::Breach& breach) const;

  private:
    std::string origin(transform::ObjectId created) const;

    const transform::Run& run_;
    InputPaths paths_;
};

}  // namespace lockstep::report
