#pragma once

#include "report/transform/proof_report.hpp"
#include "view/origin.hpp"

namespace lockstep::view {

// Each gives a `GraphData` of web/src/graph/model.ts.

/// What it matches above, and what it reuses and creates below.
Json rule_graph(const transform::Rule& rule, const metamodel::Metamodel& metamodel, const Origin& origin);

/// A box for each quantifier and each operator, above those of its parts. That of `marked` has the class `broken`.
Json contract_graph(const transform::Contract& contract, const metamodel::Metamodel& metamodel, const Origin& origin,
                    const transform::Formula* marked = nullptr);

/// The input above, and the output below.
Json counterexample_graph(const report::Refutation& refutation, const Origin& origin);

}  // namespace lockstep::view
