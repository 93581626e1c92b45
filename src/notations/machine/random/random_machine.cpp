#include "notations/machine/random/random_machine.hpp"

#include <set>

#include "base/budget.hpp"
#include "notations/machine/complete.hpp"
#include "notations/machine/interpreter/interpreter.hpp"
#include "notations/machine/random/random_text.hpp"
#include "notations/machine/reader/read.hpp"
#include "notations/machine/sense.hpp"

namespace lockstep::machine {
namespace {

constexpr std::size_t least_states = 6;
constexpr std::size_t most_states = 400;

/// So that a semantics under which few machines are lively is still drawn as often as the others.
constexpr int tries_per_semantics = 40;

bool is_small_and_lively(const lts::System& system) {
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
    // A step names only the first transition that it fires, so more of them do.
    return states.size() >= least_states && states.size() <= most_states && 3 * failing <= states.size() &&
           2 * (fired.size() - 1) >= system.signature().rules.size();
}

/// It asks only the direct interpreter, so that no fault of the lowering can keep a machine from being drawn.
bool is_of_use(const std::string& text) {
    try {
        Diagnostics unheard;
        const std::shared_ptr<Chart> chart = read(Source::from_text("random.machine", text), {}, unheard);
        complete(*chart, unheard);
        require_sense(*chart, unheard);
        return is_small_and_lively(*interpret(chart, std::make_shared<const Vocabulary>(*chart)));
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

std::string random_machine(Random& random) {
    while (true) {
        const DrawnSemantics semantics = random_semantics(random);
        for (int tries = 0; tries < tries_per_semantics; ++tries) {
            poll_current_budget();
            if (std::string text = random_text(random, semantics); is_of_use(text)) {
                return text;
            }
        }
    }
}

}  // namespace lockstep::machine
