#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lts/trace.hpp"
#include "motion/check/grouping.hpp"
#include "report/json.hpp"
#include "report/style.hpp"

namespace lockstep::report {

/// What a verdict alone does not tell. May be empty.
std::string remark_on(const motion::Result& result, const motion::Model& model);

/// What `check` has to tell of a `.motion` model.
struct MotionCheckReport {
    const motion::Model& model;
    const motion::Findings& findings;
    std::vector<motion::Violation> violations;

    /// The command that replays the inputs of a witness, or nothing. The name is fit for a file.
    std::function<std::string(const lts::Trace& inputs, const std::string& name)> replay;

    /// The violations by the restriction to blame, a line for each pattern and each property, and the verdict.
    std::string text(const Style& style) const;
    Json json() const;
    std::string junit(double seconds) const;
};

}  // namespace lockstep::report
