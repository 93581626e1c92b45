#include "samples.hpp"

#include "generate/scxml/document.hpp"
#include "lts/label_parts.hpp"
#include "notations/file_types.hpp"
#include "notations/machine/load.hpp"
#include "notations/machine/reader/read.hpp"
#include "notations/scxml/reader.hpp"
#include "support.hpp"

namespace lockstep::test {
namespace {

std::shared_ptr<machine::Chart> chart_of(const std::string& text, const notations::Settings& settings = {}) {
    Diagnostics unheard;
    return machine::read(Source::from_text("model.machine", text), settings, unheard);
}

/// Throws `InputError` if SCXML cannot express the machine.
Sample as_scxml(const std::string& machine) {
    Diagnostics unheard;
    const notations::Model model = machine::load(chart_of(machine, {.semantics = "SCXML"}), unheard);
    const std::string text = generate::to_scxml(*model.chart, "model", {}).files.front().text;
    return {machine::load(scxml::read(Source::from_text("model.scxml", text), {}, unheard), unheard), text};
}

}  // namespace

notations::Model machine_model(const std::string& text) {
    Diagnostics unheard;
    return machine::load(chart_of(text), unheard);
}

Sample random_sample(const std::string& notation, Random& random) {
    if (notation != "scxml") {
        const std::string text = notations::random_notation(notation).draw(random).text;
        return {notation == "pedal" ? pedal_model(text) : machine_model(text), text};
    }
    for (int attempts = 1;; ++attempts) {
        try {
            return as_scxml(notations::random_notation("machine").draw(random).text);
        } catch (const InputError&) {
            if (attempts == 1000) {
                throw;
            }
        }
    }
}

lts::Relabelling random_relabelling(const lts::Alphabet& labels, Random& random) {
    lts::Relabelling relabelling;
    for (lts::LabelId label = 0; label < labels.size(); ++label) {
        const std::string name(lts::actions_of(labels[label]).front().name);
        if (random.percent(15)) {
            relabelling.hidden.insert(random.percent(50) ? name : labels[label].text);
        } else if (random.percent(15) && name != "tau") {
            relabelling.renamed[name] = "same";
        }
    }
    return relabelling;
}

}  // namespace lockstep::test
