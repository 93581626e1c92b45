#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "explore/layout.hpp"
#include "notations/model.hpp"

namespace lockstep::testing {

/// Numbers the ways through a model's rules.
///
/// In a lowered model a step's way is its command, and the side that it takes of each `If`. In another it is the step's
/// rule and the name of its action, and where there is no rule its target too.
class Ways {
  public:
    /// `new_label` gives the labels by which reactions are named; 0 is internal. Both must outlive this.
    Ways(const notations::Model& model, std::span<const lts::LabelId> new_label, Budget& budget);

    /// The way of a shortest run between two states that shows just these labels. There must be one.
    std::uint64_t between(lts::StateView source, std::span<const lts::LabelId> labels, lts::StateView target);

  private:
    using Way = std::vector<std::uint64_t>;

    void add_step(lts::StateView source, const lts::Move& move, Way& way);

    const notations::Model& model_;
    std::span<const lts::LabelId> new_label_;
    Budget& budget_;
    lts::Walker walker_;
    std::optional<explore::Layout> layout_;
    std::optional<kernel::LabelNumbers> label_numbers_;
    absl::flat_hash_map<std::string, std::uint64_t> names_;
    absl::flat_hash_map<Way, std::uint64_t> numbers_;
};

}  // namespace lockstep::testing
