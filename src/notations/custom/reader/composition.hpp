#pragma once

#include "notations/custom/reader/scope.hpp"

/// The two mappings of CoPsy (Barroca, Lúcio, Buchs, Amaral and Pedro, "DSL Composition for model-based test
/// generation"). Each must bind every parameter once, and nothing else.
namespace lockstep::custom::reader {

/// The mapping of the syntax, φ: each formal sort becomes another name for the effective one.
void bind_sorts(Scope& scope);

/// The mapping of the rules, ψ: each formal function or relation becomes another name for the effective one, which must
/// have its signature under φ.
void bind_rules(Scope& scope);

}  // namespace lockstep::custom::reader
