#include "notations/machine/random/random_machine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/budget.hpp"
#include "notations/machine/complete.hpp"
#include "notations/machine/interpreter/interpreter.hpp"
#include "notations/machine/random/random_semantics.hpp"
#include "notations/machine/random/random_text.hpp"
#include "notations/machine/random/random_tree.hpp"
#include "notations/machine/reader/read.hpp"
#include "notations/machine/sense.hpp"

namespace lockstep::machine {
namespace {

constexpr std::size_t least_states = 6;
constexpr std::size_t most_states = 400;

/// So that a semantics or a tree of states with which few machines are lively is still drawn about as often as others.
constexpr int trees_per_semantics = 3;
constexpr int tries_per_tree = 15;

/// What a machine was seen to do.
struct Survey {
    std::size_t states = 0;
    std::size_t failing = 0;  // the states with a step that is an error
    std::set<lts::RuleId> fired;
    std::set<std::pair<StateId, data::Value>> selections;
};

/// It ends once there are too many states.
Survey survey_of(const lts::System& system, const Vocabulary& vocabulary) {
    Survey survey;
    std::vector<lts::State> states{system.initial()};
    std::set<lts::State> seen{states.front()};
    lts::Walker walker(system);
    for (std::size_t i = 0; i < states.size() && states.size() <= most_states; ++i) {
        bool fails = false;
        for (const lts::Move& move : walker.moves(states[i])) {
            const data::Cells values = system.values(move.target);
            fails = fails || values[vocabulary.error] != 0;
            survey.fired.insert(move.rule);
            if (seen.insert(move.target).second) {
                states.push_back(move.target);
                for (const auto& [state, selector] : vocabulary.selectors) {
                    survey.selections.emplace(state, values[selector]);
                }
            }
        }
        survey.failing += fails ? 1 : 0;
    }
    survey.states = states.size();
    survey.fired.erase(lts::no_rule);
    return survey;
}

/// A step names only the first transition that it fires. Asking for many names would rule out the machines whose
/// regions move together, so it is mainly the states that count.
bool is_lively(const Chart& chart, const Vocabulary& vocabulary, const Survey& survey) {
    std::size_t selections = 0;
    for (const auto& [state, selector] : vocabulary.selectors) {
        selections += vocabulary.variables[selector].type->size();
    }
    const auto meets = [&](lts::RuleId rule) { return chart.transitions[rule].meeting.has_value(); };
    return 4 * survey.selections.size() >= 3 * selections && 5 * survey.fired.size() >= chart.transitions.size() &&
           3 * survey.failing <= survey.states &&
           (std::ranges::count(chart.states, Kind::rendezvous, &State::kind) == 0 ||
            std::ranges::any_of(survey.fired, meets));
}

/// It asks only the direct interpreter, so that no fault of the lowering can keep a machine from being drawn.
bool is_of_use(const std::string& text) {
    try {
        Diagnostics unheard;
        const std::shared_ptr<Chart> chart = read(Source::from_text("random.machine", text), {}, unheard);
        complete(*chart, unheard);
        require_sense(*chart, unheard);
        const auto vocabulary = std::make_shared<const Vocabulary>(*chart);
        const Survey survey = survey_of(*interpret(chart, vocabulary), *vocabulary);
        return survey.states >= least_states && survey.states <= most_states && is_lively(*chart, *vocabulary, survey);
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

std::string random_machine(Random& random) {
    while (true) {
        const DrawnSemantics semantics = random_semantics(random);
        for (int trees = 0; trees < trees_per_semantics; ++trees) {
            Chart tree;
            tree.semantics = semantics.values;
            draw_states(tree, random);
            for (int tries = 0; tries < tries_per_tree; ++tries) {
                poll_current_budget();
                if (std::string text = fmt::format("semantics {}\n{}", semantics.text, random_text(random, tree));
                    is_of_use(text)) {
                    return text;
                }
            }
        }
    }
}

}  // namespace lockstep::machine
