#pragma once

#include <optional>
#include <set>
#include <vector>

#include "base/budget.hpp"
#include "testing/intentions/module.hpp"

namespace lockstep::testing::intentions {

/// Values for the variables of a hypothesis. A formula is its letters, and any other value stands alone.
using Tuple = std::vector<std::vector<Value>>;

/// The values that the hypotheses keep, and the state of the search for more.
struct Selection {
    struct Kept {
        bool is_open = true;  // not looked at yet, so all values pass
        std::set<Tuple> tuples;
        std::set<std::uint64_t> ways;
        std::optional<Tuple> first_seen;  // the first that met the conditions
    };

    std::vector<Kept> kept;
    std::optional<std::size_t> sought;  // the hypothesis for which tests are marked if they take a new way
    std::optional<Tuple> trial;         // the values that it tries; without these it tries all

    bool passes_all(std::size_t hypothesis) const { return sought == hypothesis ? !trial : kept[hypothesis].is_open; }
};

/// Finds the values that stand for all: for uniformity the first that give a positive test, and for subuniformity each
/// that gives one whose events take a new way through the model's rules.
Selection select_values(const Module& module, std::uint64_t seed, Budget& budget);

}  // namespace lockstep::testing::intentions
