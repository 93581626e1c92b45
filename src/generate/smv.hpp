#pragma once

#include <string>
#include <vector>

#include "generate/claims.hpp"
#include "generate/names.hpp"

namespace lockstep::generate {

/// How a model and its properties are laid out in SMV. The input variable `step` says which label comes next.
struct SmvPlan {
    explicit SmvPlan(const Job& job);

    std::string constant(const data::TypePtr& type, data::Value value) const;

    Machine machine;
    Artifact artifact;              // without files
    std::vector<Formula> formulas;  // for each claim
    std::vector<bool> is_ctl;       // the same
    std::optional<Names> names;
    std::vector<std::string> steps;  // for each of the machine's labels, the value of `step`
};

}  // namespace lockstep::generate
