#include "logic/vacuity.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "logic/action_names.hpp"
#include "logic/decide.hpp"
#include "logic/mcf/checker.hpp"
#include "logic/premises.hpp"
#include "logic/temporal/formula.hpp"

namespace lockstep::logic {
namespace {

void warn_in(const temporal::Formula& formula, const lts::Alphabet& labels, Diagnostics& diagnostics) {
    for (const temporal::Formula& operand : formula.operands) {
        warn_in(operand, labels, diagnostics);
    }
    if (formula.op != temporal::Op::action || formula.action.name == "tau") {
        return;
    }
    for (lts::LabelId label = 0; label < labels.size(); ++label) {
        if (formula.action.matches(labels[label])) {
            return;
        }
    }
    warn_of_missing_action(formula.location, formula.action.name, labels, diagnostics);
}

/// Most such properties fail close to the initial state, so ever larger parts of the space are tried.
bool holds_in(const Property& property, const Space& space, Budget& budget) {
    for (std::uint64_t size = 1024;; size *= 8) {
        Space part = space;
        part.known = std::min<std::uint64_t>(size, space.known);
        part.final = false;
        const std::optional<bool> verdict = decide(property, part, Evidence::none, budget).holds;
        if (verdict || part.known == space.known) {
            return verdict == true;
        }
    }
}

bool has_no_fair_path(const Property& property, const std::function<bool(const Property&)>& holds) {
    if (!property.temporal || property.temporal->always_feasible) {
        return false;
    }
    const Property absurd{.kind = Property::Kind::ltl,
                          .temporal = std::make_shared<temporal::Claim>(*property.temporal)};
    absurd.temporal->formula = temporal::make(temporal::Op::falsity, property.temporal->assuming);
    return holds(absurd);
}

}  // namespace

void warn_of_missing_actions(const Property& property, const lts::Signature& signature, Diagnostics& diagnostics) {
    if (property.mcf) {
        mcf::warn_of_missing_actions(*property.mcf, signature, diagnostics);
    } else if (property.temporal) {
        warn_in(property.temporal->formula, signature.labels, diagnostics);
        for (const temporal::Fairness& pair : property.temporal->fairness) {
            warn_in(pair.request, signature.labels, diagnostics);
            warn_in(pair.response, signature.labels, diagnostics);
        }
    }
}

void warn_of_idle_premise(const Location& premise, Diagnostics& diagnostics) {
    diagnostics.warning(premise, fmt::format("the premise {} never holds", in_quotes(premise.text())),
                        "at least not where it matters, so what follows from it is never put to the test");
}

void warn_of_empty_success(const Property& property, const Decision& decision, const Space& space, Budget& budget,
                           Diagnostics& diagnostics) {
    const auto holds = [&](const Property& other) { return holds_in(other, space, budget); };
    warn_of_empty_success(property, decision.asks_progress && space.can_deadlock(), holds, diagnostics);
}

void warn_of_empty_success(const Property& property, bool may_end_early,
                           const std::function<bool(const Property&)>& holds, Diagnostics& diagnostics) {
    if (may_end_early) {
        diagnostics.warning(property.mcf ? property.mcf->formula.location : property.temporal->formula.location,
                            fmt::format("{} holds, but the model can deadlock", in_quotes(property.name)),
                            "a run that ends may meet it by default; the property 'no deadlock' shows such a run");
    }
    if (has_no_fair_path(property, holds)) {
        diagnostics.warning(property.temporal->assuming, "no path meets these assumptions",
                            "so the property says nothing about the model");
        return;
    }
    std::vector<Location> untested;
    for (const Strengthening& stronger : strengthenings_of(property)) {
        const auto has_premise = [&](const Location& part) {
            return part.begin <= stronger.premise.begin && stronger.premise.end <= part.end;
        };
        if (std::ranges::none_of(untested, has_premise) && holds(stronger.property)) {
            warn_of_idle_premise(stronger.premise, diagnostics);
            untested.push_back(stronger.consequence);
        }
    }
}

}  // namespace lockstep::logic
