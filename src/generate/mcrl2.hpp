#pragma once

#include <span>
#include <string>

#include "generate/machine.hpp"
#include "generate/names.hpp"
#include "generate/spelling.hpp"

namespace lockstep::generate {

constexpr Reserved mcrl2_words{
    "act allow block comm cons delay div end eqn exists forall glob hide if in init lambda map mod mu nu pbes pres "
    "proc "
    "rename sort struct sum val var whr yaled dist delta tau true false inf sup form condsm condeq eqinf eqninf "
    "Bag Bool FBag FSet Int List Nat Pos Real Set Terminate "
    "abs ceil count exp floor head max min pick pred rhead round rtail sqrt succ tail "
    "Pos2Nat Pos2Int Pos2Real Nat2Pos Nat2Int Nat2Real Int2Pos Int2Nat Int2Real Real2Pos Real2Nat Real2Int Set2Bag "
    "Bag2Set P_In P_Out holds stay"};

constexpr Spelling::Operators mcrl2_operators{.implication = "=>",
                                              .conditional = "if({}, {}, {})",
                                              .modulo = "{} mod {}",
                                              .divide = "{} div {}",
                                              .divisor = "max({1}, {0})"};

/// Declares the enumerations and the actions, and with `has_probes` also `holds` and `stay`.
void declare_mcrl2(Lines& lines, const kernel::Model& model, const Names& names, bool has_probes);

/// One process, whose state is a structure and whose steps are functions on that. In each state where probe i holds
/// there is a loop `holds(i + 1)`.
std::string mcrl2_with_functions(const Job& job, const Machine& machine, Names& names,
                                 std::span<const data::Expr> probes);

}  // namespace lockstep::generate
