#include "testing/visited_states.hpp"

namespace lockstep::testing {

VisitedStates::VisitedStates(const lts::System& system, std::span<const lts::LabelId> new_label)
    : system_(system), new_label_(new_label), walker_(system) {
    states_.intern(system.initial());
}

std::span<const lts::Edge> VisitedStates::edges(lts::StateId state) {
    expanded_as_.grow(states_.size());
    if (expanded_as_[state] == 0) {
        std::vector<lts::Edge> edges;
        for (const lts::Move& move : walker_.moves(states_[state])) {
            edges.push_back({new_label_[move.label], states_.intern(move.target)});
        }
        equivalence::sort_uniquely(edges);
        expanded_as_[state] = edges_.add(edges) + 1;
    }
    return edges_[expanded_as_[state] - 1];
}

}  // namespace lockstep::testing
