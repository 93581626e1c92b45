#include "lts/trace.hpp"

#include "base/diagnostic.hpp"
#include "base/text.hpp"

namespace lockstep::lts {

std::vector<Location> labels_in(const std::shared_ptr<const Source>& file) {
    std::vector<Location> places;
    const std::string_view text = file->text();
    for (std::size_t start = 0; start < text.size();) {
        const std::string_view line = text.substr(start, text.find('\n', start) - start);
        if (const std::string_view label = trimmed(line); !label.empty() && !label.starts_with('#')) {
            const std::size_t begin = label.data() - text.data();
            places.push_back({file, begin, begin + label.size()});
        }
        start += line.size() + 1;
    }
    return places;
}

std::vector<LabelId> resolve_labels(std::span<const Location> places, const Alphabet& alphabet) {
    Diagnostics diagnostics;
    std::vector<LabelId> labels;
    for (const Location& place : places) {
        if (const auto label = alphabet.find(place.text())) {
            labels.push_back(*label);
        } else if (!diagnostics.full()) {
            diagnostics.error(place, "the model has no label " + in_quotes(place.text()),
                              suggestion(place.text(), alphabet.texts(), "a trace has one label a line, in UTF-8"));
        }
    }
    diagnostics.throw_if_errors();
    return labels;
}

std::string spell_trace(const Trace& trace) {
    std::string text;
    for (const std::string& label : trace) {
        text += label + '\n';
    }
    return text;
}

}  // namespace lockstep::lts
