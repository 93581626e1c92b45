#pragma once

#include <string>
#include <vector>

#include "generate/names.hpp"

namespace lockstep::generate {

/// What the parts of a state and the labels are called in SMT-LIB. The cells are those of `symbolic::Relation`.
struct Smt2Names {
    explicit Smt2Names(const kernel::Model& model);

    std::string constant(const data::TypePtr& type, data::Value value) const;

    /// A cell's name after a step.
    std::string next(std::size_t cell) const { return "|" + cells[cell].name + "'|"; }

    Names names;
    data::TypePtr labels;  // `nothing`, and then the model's
    std::vector<data::Variable> cells;
};

}  // namespace lockstep::generate
