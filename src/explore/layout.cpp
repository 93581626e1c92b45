#include "explore/layout.hpp"

#include <bit>

namespace lockstep::explore {

Layout::Layout(const kernel::Model& model) {
    const std::size_t outputs = kernel::LabelNumbers(model).outputs();
    for (std::size_t i = kernel::most_pending(model); i > 0; --i) {
        pending.push_back(place(outputs));
    }
    for (const data::Variable& variable : model.variables) {
        variables.push_back(place(variable.type->size() - 1));
    }
}

Field Layout::place(Word highest) {
    const unsigned size = std::bit_width(highest | 1);
    if (bits % 64 + size > 64) {
        bits += 64 - bits % 64;
    }
    const Field field{bits / 64, static_cast<unsigned>(bits % 64), ~Word{0} >> (64 - size)};
    bits += size;
    return field;
}

}  // namespace lockstep::explore
