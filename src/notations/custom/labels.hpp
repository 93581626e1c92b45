#pragma once

#include <absl/container/flat_hash_map.h>

#include "lts/alphabet.hpp"
#include "notations/custom/instance.hpp"

namespace lockstep::custom {

/// The terms of the sort `Label` as the labels of an alphabet.
class Labels {
  public:
    Labels(Instance& instance, lts::Alphabet& alphabet) : instance_(instance), alphabet_(alphabet) {}

    /// Adds `Tau` and those that the language lists, after which no more can be added.
    void list(rules::DefinitionId relation);
    void close() { is_closed_ = true; }

    /// Throws `InputError` for a text that cannot be a label, and `Stopped` for a new one that comes too late.
    lts::LabelId id_of(rules::Term label) {
        const auto known = ids_.find(label);
        return known != ids_.end() ? known->second : add(label);
    }

  private:
    lts::LabelId add(rules::Term term);
    lts::Label label_of(rules::Term term) const;

    Instance& instance_;
    lts::Alphabet& alphabet_;
    absl::flat_hash_map<rules::Term, lts::LabelId> ids_;
    bool is_closed_ = false;
};

}  // namespace lockstep::custom
