#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernel/model.hpp"
#include "lts/steps.hpp"

namespace lockstep::explore {

using lts::Word;

/// Some neighbouring bits within one word of a state.
struct Field {
    std::size_t word = 0;
    unsigned shift = 0;
    Word ones = 0;  // as many low bits as the field has

    Word mask() const { return ones << shift; }
};

/// Where a packed state keeps what. A variable holds its distance from its base, which is the lowest value of
/// its type; one that nothing assigns has no bits, and its initial value as the base.
/// A place in the list of pending outputs holds a label plus one, or zero while it is empty.
struct Layout {
    explicit Layout(const kernel::Model& model);

    std::vector<Field> variables;
    std::vector<data::Value> bases;
    std::vector<Field> pending;
    std::size_t bits = 0;

    std::size_t width() const { return std::max<std::size_t>(1, (bits + 63) / 64); }
    lts::State pack(std::span<const data::Value> values, std::span<const lts::LabelId> outputs) const;

    /// The values of the first `count` variables.
    std::vector<data::Value> unpack(lts::StateView state, std::size_t count) const;

  private:
    Field place(Word highest);
};

}  // namespace lockstep::explore
