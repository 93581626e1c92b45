#include "space.hpp"

#include <sstream>

namespace lockstep::twin {
namespace {

Label take_apart(const lts::Label& label) {
    Label parts{label.text, label.direction == lts::Direction::output};
    if (label.text.find(" !") != std::string::npos) {
        return parts;
    }
    std::istringstream actions(label.text.substr(label.text.find_first_not_of("?!")));
    for (std::string text; std::getline(actions, text, '|');) {
        std::ranges::replace_if(text, [](char c) { return c == '(' || c == ',' || c == ')'; }, ' ');
        std::istringstream words(text);
        Action& action = parts.actions.emplace_back();
        words >> action.name;
        for (std::string word; words >> word;) {
            action.arguments.push_back(word);
        }
    }
    std::sort(parts.actions.begin(), parts.actions.end());
    return parts;
}

}  // namespace

Space space_of(const lts::System& system, std::size_t most) {
    const lts::Signature& signature = system.signature();
    Space space{.variables = signature.variables, .numbers = {{system.initial(), 0}}};
    for (lts::LabelId label = 0; label < signature.labels.size(); ++label) {
        space.labels.push_back(take_apart(signature.labels[label]));
    }
    std::vector<lts::State> states{system.initial()};
    lts::Walker walker(system);
    for (std::size_t source = 0; source < states.size(); ++source) {
        if (states.size() > most) {
            return {};
        }
        space.values.push_back(system.values(states[source]));
        space.steps.emplace_back();
        for (const lts::Move& move : walker.moves(states[source])) {
            const auto [entry, added] = space.numbers.try_emplace(move.target, states.size());
            if (added) {
                states.push_back(move.target);
            }
            space.steps[source].push_back({move.label, entry->second});
        }
    }
    return space;
}

Space line_of(const Space& space, const lts::Run& run) {
    Space line{space.labels, space.variables};
    for (std::size_t i = 0; i <= run.moves.size(); ++i) {
        line.values.push_back(space.values[space.numbers.at(run.after(i))]);
        line.steps.emplace_back();
        if (i < run.moves.size()) {
            line.steps[i].push_back({run.moves[i].label, i + 1});
        }
    }
    return line;
}

const Label& random_label(const Space& space, Random& random) {
    const std::vector<Step>& steps = random.pick(space.steps);
    return steps.empty() || random.percent(10) ? random.pick(space.labels) : space.labels[random.pick(steps).label];
}

}  // namespace lockstep::twin
