#include "testing/rest_machine.hpp"

#include <map>

#include "equivalence/bisimulation.hpp"
#include "testing/way_finder.hpp"

namespace lockstep::testing {

RestMachine::RestMachine(Specification& specification, Budget& budget) : specification_(specification) {
    const std::vector<WayFinder::Tree::Node> nodes = WayFinder(specification).search(Specification::start, {}).nodes;
    std::vector<lts::StateId> number;
    std::vector<Belief> at_rest;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Belief belief = nodes[i].move.target;
        number.resize(std::max<std::size_t>(number.size(), belief + 1));
        number[belief] = i;
        if (specification.is_restless(belief)) {
            throw InputError::in_usage("a model whose outputs can go on for ever has no complete test without --sync");
        }
    }

    // Under strong bisimulation `tau` is a label like any other, and so it can stand for silence.
    equivalence::Rooted beliefs{lts::Graph(specification.labels().alphabet, nodes.size()), {}};
    for (const WayFinder::Tree::Node& node : nodes) {
        checkpoint();
        std::vector<Edge> moves = specification.moves(node.move.target);
        for (Edge& move : moves) {
            move = {move.label == delta ? equivalence::tau : move.label, number[move.target]};
        }
        equivalence::add_state(beliefs.graph, moves);
        if (specification.is_at_rest(node.move.target)) {
            at_rest.push_back(node.move.target);
            beliefs.roots.push_back(number[node.move.target]);
        }
    }
    const std::vector<lts::StateId> blocks =
        equivalence::quotient(std::move(beliefs), equivalence::Relation::strong, budget).roots;

    std::map<lts::StateId, lts::StateId> state_of_block;
    state_of_.resize(number.size());
    for (std::size_t i = 0; i < at_rest.size(); ++i) {
        const auto [entry, is_new] = state_of_block.try_emplace(blocks[i], states());
        state_of_[at_rest[i]] = entry->second;
        if (is_new) {
            representatives_.push_back(at_rest[i]);
        }
    }
}

std::optional<Belief> RestMachine::sure_outcome(Belief belief, LabelId input) const {
    const Belief given = input == restart ? Specification::start : specification_.after(belief, input).value();
    const std::optional<std::vector<Way>> answers = specification_.answers(given, 1);
    return !answers ? std::nullopt : std::optional(answers->front().empty() ? given : answers->front().back().target);
}

std::vector<std::vector<Reaction>> RestMachine::reactions() const {
    std::map<std::vector<LabelId>, std::uint32_t> numbers;
    std::vector<std::vector<Reaction>> reactions(states());
    for (lts::StateId state = 0; state < states(); ++state) {
        checkpoint();
        for (const Edge input : specification_.moves(representatives_[state])) {
            if (const auto answers = specification_.answers(input.target, 1)) {
                const Way& answer = answers->front();
                std::vector<LabelId> outputs(answer.size());
                std::ranges::transform(answer, outputs.begin(), &Edge::label);
                std::erase(outputs, delta);
                reactions[state].push_back({input.label, numbers.try_emplace(outputs, numbers.size()).first->second,
                                            state_of(answer.empty() ? input.target : answer.back().target)});
            }
        }
    }
    return reactions;
}

}  // namespace lockstep::testing
