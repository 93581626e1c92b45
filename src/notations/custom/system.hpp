#pragma once

#include <absl/container/flat_hash_map.h>

#include <memory>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "lts/system.hpp"
#include "notations/custom/labels.hpp"
#include "notations/custom/variables.hpp"

namespace lockstep::custom {

/// The steps of a model, which its two systems share. A state is a term, in one word.
class Transitions {
  public:
    struct Step {
        lts::LabelId label = 0;
        rules::Term target = 0;

        bool operator==(const Step&) const = default;
    };

    /// Unless the language lists the labels, every state is searched for them, and its steps are kept.
    Transitions(std::unique_ptr<Instance> model, Budget& budget);

    /// By label, and then in the order of terms. The view lasts until the next call.
    std::span<const Step> out_of(rules::Term state, Instance::By by);

    const std::unique_ptr<Instance> instance;
    lts::Signature signature;
    Labels labels;
    Variables variables;
    const rules::Term initial;

  private:
    void search(Budget& budget);

    std::vector<Step> found_;

    // What the search kept: the steps of state number n are those from `ends_[n]` to `ends_[n + 1]`
    absl::flat_hash_map<rules::Term, std::uint32_t> numbers_;
    BigArray<std::uint64_t> ends_;
    BigArray<Step> kept_;
};

std::shared_ptr<const lts::System> as_system(std::shared_ptr<Transitions> transitions, Instance::By by);

}  // namespace lockstep::custom
