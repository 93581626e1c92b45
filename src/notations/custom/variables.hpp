#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <vector>

#include "data/type.hpp"
#include "notations/custom/instance.hpp"

namespace lockstep::custom {

/// What a language shows of a state, as variables of the data language.
class Variables {
  public:
    /// Throws `InputError`.
    explicit Variables(Instance& instance);

    const std::vector<data::Variable>& all() const { return all_; }

    /// As the language spells it, whether or not the domain has it.
    const std::string& text(rules::Term state, std::size_t variable, Instance::By by);

    /// Throws `Stopped` for a number beyond the domain, and `InputError` for any other text that is not in it.
    data::Value value(rules::Term state, std::size_t variable, Instance::By by);

  private:
    data::TypePtr type_of(rules::Term domain, const std::string& name);
    data::Value read(const std::string& text, const data::Variable& variable) const;

    Instance& instance_;
    std::vector<data::Variable> all_;
    std::vector<rules::Term> names_;
    absl::flat_hash_map<rules::Term, data::TypePtr> types_;
    absl::flat_hash_map<std::pair<const data::Type*, rules::Term>, data::Value> values_;
};

}  // namespace lockstep::custom
