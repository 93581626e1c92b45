#pragma once

#include <optional>
#include <set>
#include <vector>

#include "base/budget.hpp"
#include "base/diagnostic.hpp"
#include "testing/intentions/module.hpp"

namespace lockstep::testing::intentions {

/// Values for the variables of a hypothesis. A formula is its letters, and any other value stands alone.
using Tuple = std::vector<std::vector<Value>>;

/// The values that the hypotheses keep, and the state of the search for more.
struct Selection {
    struct Kept {
        bool is_open = true;  // not looked at yet, so all values pass
        std::set<Tuple> tuples;
        std::optional<Tuple> first_seen;    // the first that met the conditions
        std::vector<std::size_t> unserved;  // the axioms that use the hypothesis, and got no positive test from it
    };

    std::vector<Kept> kept;
    std::optional<std::size_t> sought;  // the hypothesis for which tests are marked if they take a new way
    std::optional<Tuple> trial;         // the values that it tries; without these it tries all
    bool tries_only_kept = false;
    std::optional<std::size_t> user;  // the axiom of which those tests must be
    std::set<std::uint64_t> ways;     // that its tests take so far

    bool passes_all(std::size_t hypothesis) const {
        return sought == hypothesis ? !trial && !tries_only_kept : kept[hypothesis].is_open;
    }
};

/// Finds the values that stand for all: for uniformity the first that give a positive test, and for subuniformity each
/// that gives one whose events take a new way through the model's rules. This holds for the hypothesis's
/// own axiom, and then for each axiom that draws on it and is not served by the values kept so far.
Selection select_values(const Module& module, std::uint64_t seed, Budget& budget);

/// A variable of the hypothesis of which only the first values are tried, if there is one.
const Variable* sampled_variable(const Module& module, const Hypothesis& hypothesis);

/// Warns where the hypotheses may have lost tests that they were meant to keep.
void warn_of_losses(const Module& module, const Selection& selection, Diagnostics& diagnostics);

}  // namespace lockstep::testing::intentions
