#pragma once

#include "base/diagnostic.hpp"
#include "testing/intentions/module.hpp"

/// The passes that make a `Module`, in their order. Each needs the earlier ones to have found no error.
namespace lockstep::testing::intentions {

/// Parses, resolves names and checks types.
Module read_module(const std::shared_ptr<const Source>& source, lts::Subject& subject, Diagnostics& diagnostics);

/// Finds the ranges of an axiom's numbers and of the measures of its formulas, from its conditions.
void find_bounds(Axiom& axiom, Vocabulary& vocabulary);

/// Finds what each intention uses, the source of each formula variable, and all shapes.
void find_shapes(Module& module);

/// Orders the work of an axiom into its steps.
void plan(Module& module, std::size_t axiom, Diagnostics& diagnostics);

/// Refuses intentions with infinitely many tests, and lists the values of the variables that need it.
void check_ending(Module& module, bool negative, Diagnostics& diagnostics);

/// Whether all the values that a variable other than a formula can have may be listed.
bool has_finite_domain(const Variable& variable, Vocabulary& vocabulary);

/// Gives such a variable its domain, or else says why that cannot be done. Under a hypothesis a sample will do.
std::optional<Diagnostic> list_domain(Variable& variable, const Module& module);

}  // namespace lockstep::testing::intentions
