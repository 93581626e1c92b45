#include "data/skim.hpp"

#include <absl/cleanup/cleanup.h>

#include <utility>

#include "base/symbols.hpp"
#include "data/checker.hpp"

namespace lockstep::data {
namespace {

thread_local bool skims = false;

}  // namespace

bool is_skimming() { return skims; }

void skim(const Location& part, const std::function<void(Diagnostics& unheard)>& check) {
    if (!is_first_visit(part)) {
        return;
    }
    const absl::Cleanup restore = [before = std::exchange(skims, true)] { skims = before; };
    try {
        Diagnostics unheard;
        check(unheard);
    } catch (const InputError&) {
        return;  // a limit, which does not hold for what is never reached
    }
}

void skim(const Expr& expr, const Scope& scope, const TypePtr& wanted) {
    skim(expr.location, [&](Diagnostics& unheard) {
        Expr copy = expr;
        scope.check(copy, wanted, {}, unheard);
    });
}

void skim(const Function& function) {
    Scope inside(function.home);
    for (const auto& [name, type] : function.parameters) {
        inside.add(name, {.location = place_of_member(name, "parameter", &function),
                          .value = typed(Op::local, type, {}, {}, Scope::fresh_local())});
    }
    skim(function.body, inside, function.result);
}

}  // namespace lockstep::data
