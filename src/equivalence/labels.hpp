#pragma once

#include <set>
#include <string>
#include <vector>

#include "lts/alphabet.hpp"
#include "lts/relabelling.hpp"

namespace lockstep::equivalence {

using lts::LabelId;

/// In every graph of this folder label 0 is internal, and the edges of a state are sorted by label.
constexpr LabelId tau = 0;

/// One numbering for the labels of several models, after renaming and hiding.
struct JointLabels {
    /// Unless `marks_count`, a label without a mark is the same as one with a mark in another model.
    JointLabels(const std::vector<const lts::Alphabet*>& models, const lts::Relabelling& relabelling, bool marks_count);

    /// Makes each label an input or an output, where `outputs` names those without a direction that are outputs.
    /// Throws `InputError` if that cannot be told.
    void require_directions(const std::set<std::string>& outputs, Diagnostics& diagnostics);

    lts::Alphabet alphabet;
    std::vector<std::vector<LabelId>> of_model;  // for each model, the joint number of each of its labels
    std::vector<lts::Direction> directions;

  private:
    std::vector<LabelId> disputed_;  // an input in one model and an output in another
};

}  // namespace lockstep::equivalence
