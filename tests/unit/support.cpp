#include "support.hpp"

#include <map>

#include "notations/pedal/load.hpp"
#include "notations/pedal/random_model.hpp"

namespace lockstep::test {

notations::Model pedal_model(const std::string& text) {
    Diagnostics diagnostics;
    return pedal::load(Source::from_text("model.pedal", text), diagnostics);
}

std::string random_pedal(std::uint64_t seed, std::size_t extra_variables) {
    Random random(seed);
    return pedal::random_model(random, {.extra_variables = extra_variables});
}

Limits with_threads(unsigned threads) { return {.threads = threads}; }

NaiveSpace::NaiveSpace(const lts::System& system) : depth{0} {
    std::vector<lts::State> states{system.initial()};
    std::map<lts::State, lts::StateId> numbers{{states[0], 0}};
    lts::Walker walker(system);
    for (lts::StateId source = 0; source < states.size(); ++source) {
        const std::vector<lts::Move> moves = walker.moves(states[source]);
        values.push_back(system.values(states[source]));
        deadlocked.push_back(moves.empty());
        for (const lts::Move& move : moves) {
            const auto [entry, added] = numbers.try_emplace(move.target, states.size());
            if (added) {
                states.push_back(move.target);
                depth.push_back(depth[source] + 1);
            }
            transitions.emplace_back(source, system.signature().labels[move.label].text, entry->second);
        }
    }
}

std::vector<Transition> transitions_of(const lts::Graph& graph) {
    std::vector<Transition> transitions;
    for (lts::StateId source = 0; source < graph.expanded(); ++source) {
        for (const lts::Edge edge : graph.edges(source)) {
            transitions.emplace_back(source, graph.labels()[edge.label].text, edge.target);
        }
    }
    return transitions;
}

}  // namespace lockstep::test
