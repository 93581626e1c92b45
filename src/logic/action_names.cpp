#include "logic/action_names.hpp"

#include <set>

#include "base/text.hpp"
#include "lts/label_parts.hpp"

namespace lockstep::logic {

std::vector<std::string> action_names(const lts::Alphabet& labels) {
    std::set<std::string_view> names;
    for (lts::LabelId label = 0; label < labels.size(); ++label) {
        for (const lts::Application& action : lts::actions_of(labels[label])) {
            names.insert(action.name);
        }
    }
    return {names.begin(), names.end()};
}

void warn_of_missing_action(const Location& location, const std::string& name, const lts::Alphabet& labels,
                            Diagnostics& diagnostics) {
    std::vector<std::string> namesakes;
    for (lts::LabelId label = 0; label < labels.size(); ++label) {
        for (const lts::Application& action : lts::actions_of(labels[label])) {
            if (action.name == name) {
                namesakes.emplace_back(lts::unmarked(labels[label]));
            }
        }
    }
    diagnostics.warning(location, "the model has no action " + in_quotes(location.text()),
                        namesakes.empty() ? suggestion(name, action_names(labels), "so no step ever matches it")
                                          : suggestion(location.text(), namesakes,
                                                       "it has, for example, " + in_quotes(namesakes.front())));
}

}  // namespace lockstep::logic
