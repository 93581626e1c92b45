#include "testing/visited_states.hpp"

#include <absl/container/flat_hash_map.h>

#include <ranges>

#include "base/text.hpp"
#include "lts/components.hpp"
#include "testing/state_limit.hpp"

namespace lockstep::testing {

VisitedStates::VisitedStates(const lts::System& system, std::span<const lts::LabelId> new_label, Budget& budget)
    : system_(system), new_label_(new_label), budget_(budget), walker_(system) {
    number_of(system.initial());
}

lts::StateId VisitedStates::number_of(lts::StateView state) {
    const lts::StateId number = states_.intern(state);
    expanded_as_.grow(states_.size());
    return number;
}

std::vector<lts::Edge> VisitedStates::steps_of(lts::StateId state) {
    budget_.poll();
    std::vector<lts::Edge> edges;
    for (const lts::Move& move : walker_.moves(states_[state])) {
        edges.push_back({new_label_[move.label], states_.intern(move.target)});
    }
    expanded_as_.grow(states_.size());
    equivalence::sort_uniquely(edges);
    return edges;
}

/// No cycle passes through a state that is expanded already, since all that it reaches by internal steps is too.
void VisitedStates::expand_region(lts::StateId first, std::vector<lts::Edge> first_steps) {
    using Node = lts::ComponentFinder::Node;
    const std::uint64_t limit = budget_.limits().max_states.value_or(most_stored_states);
    std::vector<lts::StateId> region{first};
    absl::flat_hash_map<lts::StateId, Node> nodes{{first, 0}};
    std::vector<std::vector<lts::Edge>> steps;
    steps.push_back(std::move(first_steps));
    for (Node node = 0; node < region.size(); ++node) {
        budget_.poll([&] { return "following internal steps, " + counted(region.size(), "state"); });
        if (region.size() > limit) {
            throw Stopped("because the model may be in any of over " + counted(limit, "state") +
                          " after its internal steps");
        }
        for (const lts::Edge edge : node == 0 ? steps.front() : steps.emplace_back(steps_of(region[node]))) {
            if (edge.label == equivalence::tau && expanded_as_[edge.target] == 0 &&
                nodes.try_emplace(edge.target, region.size()).second) {
                region.push_back(edge.target);
            }
        }
    }
    const auto is_open = [&](lts::Edge edge) {
        return edge.label == equivalence::tau && expanded_as_[edge.target] == 0;
    };
    const auto merge = [&](std::span<const Node> members) {
        std::vector<lts::Edge> edges;
        for (const Node member : members) {
            std::ranges::remove_copy_if(steps[member], std::back_inserter(edges), is_open);
        }
        equivalence::sort_uniquely(edges);
        const std::uint32_t number = edges_.add(edges) + 1;
        std::ranges::for_each(members, [&](Node member) { expanded_as_[region[member]] = number; });
    };
    lts::ComponentFinder(region.size(), budget_)
        .find(
            std::views::iota(Node{0}, static_cast<Node>(region.size())),
            [&](Node node) { return std::span(steps[node]); },
            [&](lts::Edge edge) { return is_open(edge) ? nodes.at(edge.target) : lts::ComponentFinder::none; }, merge);
}

std::span<const lts::Edge> VisitedStates::edges(lts::StateId state) {
    if (expanded_as_[state] == 0) {
        std::vector<lts::Edge> steps = steps_of(state);
        if (equivalence::internal_edges(steps).empty()) {
            expanded_as_[state] = edges_.add(steps) + 1;
        } else {
            expand_region(state, std::move(steps));
        }
    }
    return edges_[expanded_as_[state] - 1];
}

}  // namespace lockstep::testing
