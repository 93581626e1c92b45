// The checker passes over what is never reached, but an editor needs the names there too.
#pragma once

#include <functional>

#include "base/diagnostic.hpp"
#include "data/scope.hpp"

namespace lockstep::data {

/// Only with a `SymbolLog`, and once for each part of a text: runs `check` on it, and drops what that reports.
void skim(const Location& part, const std::function<void(Diagnostics& unheard)>& check);

void skim(const Expr& expr, const Scope& scope, const TypePtr& wanted);

/// The body, for any arguments.
void skim(const Function& function);

/// Then calls are not written out.
bool is_skimming();

}  // namespace lockstep::data
