#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "logic/mcf/syntax.hpp"

namespace lockstep::logic::mcf {

/// A checked formula with negations pushed down to its data, and its regular formulas turned into fixed points.
struct NormalForm {
    using Id = std::size_t;

    enum class Kind : std::uint8_t {
        junction,    // with no parts, a constant
        val,         // `source` is the expression, which is negated unless `universal`
        modality,    // `source` is the action formula
        quantifier,  // `source` is the quantifier
        fixpoint,    // `source` has its parameters, if it has any. Only a call leads here
        call,        // of the fixed point `parts[0]`
    };

    struct Part {
        Kind kind = Kind::junction;
        bool universal = true;
        const Node* source = nullptr;
        std::vector<Id> parts;
        std::vector<const Node*> arguments;  // of a call
        bool enters = false;                 // this call comes from outside its fixed point
        std::uint32_t priority = 0;          // of a fixed point, as in `Equations`
        std::uint64_t slots = 0;             // the variables that its meaning depends on
    };

    explicit NormalForm(const Node& formula);

    /// Whether it asks only that something is possible, so that a path can show that it holds.
    bool is_existential() const;

    std::vector<Part> parts;
    Id root = 0;

    /// Whether a least fixed point recurs through a box.
    bool asks_progress = false;
};

}  // namespace lockstep::logic::mcf
