#include "logic/action_names.hpp"
#include "logic/mcf/checker.hpp"
#include "logic/mcf/evaluator.hpp"

namespace lockstep::logic::mcf {
namespace {

/// In `anything`, each data variable stands for any value of its sort.
void warn_in(const Node& node, Environment anything, Evaluator& evaluator, const lts::Alphabet& labels,
             Diagnostics& diagnostics) {
    for (const Binder& binder : node.binders) {
        anything[binder.slot] = Datum::any(binder.sort);
    }
    if (node.kind != Kind::multi_action && node.kind != Kind::label_text) {
        for (const Node& operand : node.operands) {
            warn_in(operand, anything, evaluator, labels, diagnostics);
        }
        return;
    }
    const bool is_tau = node.kind == Kind::multi_action && node.operands.empty();
    for (lts::LabelId label = 0; label < labels.size(); ++label) {
        if (evaluator.matches(node, label, anything) != false) {
            return;
        }
    }
    if (!is_tau) {
        warn_of_missing_action(node.location, node.operands.empty() ? node.name : node.operands.front().name, labels,
                               diagnostics);
    }
}

}  // namespace

void warn_of_missing_actions(const Claim& claim, const lts::Signature& signature, Diagnostics& diagnostics) {
    Evaluator evaluator(signature, 0);
    warn_in(claim.formula, {}, evaluator, signature.labels, diagnostics);
}

}  // namespace lockstep::logic::mcf
