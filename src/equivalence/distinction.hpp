#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "equivalence/labels.hpp"

namespace lockstep::equivalence {

/// A formula that holds in one state and fails in another, as a graph whose root is node 0.
struct Distinction {
    using Id = std::uint32_t;

    enum class Kind : std::uint8_t {
        step,       // a step with the label leads to where all of `after` hold
        weak_step,  // the same with internal steps before and after it; for `tau`, any number of them
        until,      // such a step follows internal steps along which all of `guard` hold; for `tau` it may be none
        diverge,    // all of `guard` hold along an endless path of internal steps
    };

    struct Node {
        Kind kind = Kind::step;
        bool negated = false;
        LabelId label = tau;
        std::vector<Id> after;
        std::vector<Id> guard;
    };

    std::vector<Node> nodes;

    /// That the trace is possible, or with `negated` that it is not.
    static Distinction of_trace(const std::vector<LabelId>& trace, bool weak, bool negated);

    /// In `.mcf` syntax, unless that is too long or too deep to be read back.
    std::optional<std::string> spell(const std::function<std::string(LabelId)>& spell_label) const;

    /// Drops the conjuncts that it can do without, if it is small. `still_works` judges each attempt.
    void simplify(const std::function<bool()>& still_works);
};

}  // namespace lockstep::equivalence
