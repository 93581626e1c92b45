#include "notations/machine/load.hpp"

#include "explore/compile.hpp"
#include "logic/property_parser.hpp"
#include "notations/machine/complete.hpp"
#include "notations/machine/interpreter/interpreter.hpp"
#include "notations/machine/lower/lower.hpp"
#include "notations/machine/sense.hpp"
#include "notations/machine/vocabulary.hpp"

namespace lockstep::machine {

notations::Model checked_model(const std::shared_ptr<Chart>& chart, Diagnostics& diagnostics) {
    complete(*chart, diagnostics);
    require_sense(*chart, diagnostics);
    const auto vocabulary = std::make_shared<const Vocabulary>(*chart);
    chart->scope.is_active = [vocabulary, &whole = *chart](StateId state) {
        return vocabulary->is_active(whole, state);
    };
    if (!chart->scope.add("stable", {.value = data::reference(vocabulary->variables, vocabulary->stable)})) {
        diagnostics.warning(chart->scope.find("stable")->location, "in properties this hides the built-in 'stable'",
                            "give it another name");
    }

    notations::Model model{.semantics = interpret(chart, vocabulary), .properties = chart->properties, .chart = chart};
    logic::check_properties(model.properties, model.semantics->signature(), diagnostics);
    diagnostics.throw_if_errors();
    return model;
}

notations::Model load(const std::shared_ptr<Chart>& chart, Diagnostics& diagnostics) {
    notations::Model model = checked_model(chart, diagnostics);
    model.kernel = std::make_shared<const kernel::Model>(lower(chart, Vocabulary(*chart)));
    model.system = explore::compile(*model.kernel);
    return model;
}

}  // namespace lockstep::machine
