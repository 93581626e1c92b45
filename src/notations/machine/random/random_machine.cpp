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

/// A step names only the first transition that it fires, so more of them do fire.
bool is_enough(const Chart& chart, const std::set<lts::RuleId>& fired) {
    const auto meets = [&](lts::RuleId rule) { return rule != lts::no_rule && chart.transitions[rule].meeting; };
    return 5 * (fired.size() - 1) >= 2 * chart.transitions.size() &&
           (std::ranges::count(chart.states, Kind::rendezvous, &State::kind) == 0 || std::ranges::any_of(fired, meets));
}

bool is_small_and_lively(const Chart& chart, const lts::System& system) {
    std::vector<lts::State> states{system.initial()};
    std::set<lts::State> seen{states.front()};
    std::set<lts::RuleId> fired{lts::no_rule};
    std::size_t failing = 0;
    lts::Walker walker(system);
    for (std::size_t i = 0; i < states.size() && states.size() <= most_states; ++i) {
        bool fails = false;
        for (const lts::Move& move : walker.moves(states[i])) {
            fired.insert(move.rule);
            fails = fails || system.values(move.target)[*system.signature().traits.error] != 0;
            if (seen.insert(move.target).second) {
                states.push_back(move.target);
            }
        }
        failing += fails ? 1 : 0;
    }
    return states.size() >= least_states && states.size() <= most_states && 3 * failing <= states.size() &&
           is_enough(chart, fired);
}

/// It asks only the direct interpreter, so that no fault of the lowering can keep a machine from being drawn.
bool is_of_use(const std::string& text) {
    try {
        Diagnostics unheard;
        const std::shared_ptr<Chart> chart = read(Source::from_text("random.machine", text), {}, unheard);
        complete(*chart, unheard);
        require_sense(*chart, unheard);
        return is_small_and_lively(*chart, *interpret(chart, std::make_shared<const Vocabulary>(*chart)));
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
