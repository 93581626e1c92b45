#include "logic/confirm.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <stdexcept>

#include "logic/decide.hpp"
#include "logic/temporal/decide.hpp"

namespace lockstep::logic {
namespace {

void require(bool confirmed) {
    if (!confirmed) {
        throw std::logic_error("the search found evidence that the model's semantics does not confirm");
    }
}

/// The run of the semantics that has the path's labels, and its values in every state.
lts::Run replayed(const Path& path, const Space& space, const lts::System& semantics) {
    lts::Run run{semantics.initial(), {}};
    lts::Walker walker(semantics);
    for (const lts::Edge step : path.steps) {
        checkpoint();
        const lts::StateView target = space.state(step.target);
        const std::optional<lts::LabelId> label =
            semantics.signature().labels.find(space.graph.labels()[step.label].text);
        std::vector<lts::Move> moves = walker.moves(run.last());
        const auto move = std::ranges::find_if(moves, [&](const lts::Move& other) {
            return other.label == label &&
                   (&semantics == &space.system ? std::ranges::equal(other.target, target)
                                                : semantics.values(other.target) == space.system.values(target));
        });
        require(move != moves.end());
        run.moves.push_back(std::move(*move));
    }
    require(!path.loop || (run.after(*path.loop) == run.last() &&
                           (*path.loop < run.moves.size() || walker.moves(run.last()).empty())));
    return run;
}

/// Whether the run alone gives the verdict. It is laid out as a space with a state for each position, in which every
/// step that leaves the run leads to the unknown.
bool decides(const Property& property, bool holds, const lts::Run& run, std::optional<std::size_t> loop,
             const lts::System& semantics, Budget& budget) {
    const std::size_t length = run.moves.size();
    const bool cycles = loop && *loop < length;
    const lts::StateId positions = cycles ? length : length + 1;
    lts::Graph graph(semantics.signature().labels, positions + 1);
    Path path{{}, loop};
    lts::Walker walker(semantics);
    for (std::size_t i = 0; i < positions; ++i) {
        checkpoint();
        const std::vector<lts::Move> moves = walker.moves(run.after(i));
        lts::Edge* edge = graph.expand_next(moves.size()).data();
        for (const lts::Move& move : moves) {
            *edge = {move.label, positions};
            if (i < length && move.label == run.moves[i].label && move.target == run.moves[i].target) {
                edge->target = cycles && i + 1 == length ? *loop : i + 1;
                path.steps.push_back(*edge);
            }
            ++edge;
        }
    }
    const Space space{semantics, graph, positions, [&](lts::StateId i) { return lts::StateView(run.after(i)); }};
    return property.kind == Property::Kind::ltl ? temporal::violates_ltl(*property.temporal, space, path)
                                                : decide(property, space, Evidence::none, budget).holds == holds;
}

/// The transitions as a graph of their own, numbered breadth first.
lts::Graph as_graph(std::vector<Transition> transitions, const lts::Alphabet& labels) {
    std::ranges::sort(transitions);
    transitions.erase(std::ranges::unique(transitions).begin(), transitions.end());
    lts::Graph graph(labels, 1);
    std::vector<lts::StateId> states{0};
    absl::flat_hash_map<lts::StateId, lts::StateId> numbers{{0, 0}};
    for (std::size_t i = 0; i < states.size(); ++i) {
        checkpoint();
        const auto out = std::ranges::equal_range(transitions, states[i], {}, &Transition::first);
        std::ranges::transform(out, graph.expand_next(out.size()).begin(), [&](const Transition& transition) {
            const auto [entry, added] = numbers.try_emplace(transition.second.target, states.size());
            if (added) {
                states.push_back(entry->first);
            }
            return lts::Edge{transition.second.label, entry->second};
        });
    }
    graph.grow_to(states.size());
    return graph;
}

}  // namespace

lts::Run confirm_trace(const lts::Trace& trace, const explore::Goal& goal, const lts::System& semantics,
                       Budget& budget) {
    lts::Walker walker(semantics);
    const auto is_goal = [&](const lts::State& state) {
        if (goal.condition == nullptr) {
            return walker.moves(state).empty();
        }
        std::uint8_t holds = 0;
        semantics.predicate (*goal.condition)(state, {&holds, 1});
        return (holds != 0) == goal.wanted;
    };
    std::vector<lts::LabelId> labels;
    for (const std::string& text : trace) {
        const auto label = semantics.signature().labels.find(text);
        require(label.has_value());
        labels.push_back(*label);
    }
    lts::Replay replay = lts::replay(semantics, labels, budget, is_goal);
    require(replay.followed == trace.size() && replay.run.moves.size() == trace.size() && is_goal(replay.run.last()));
    return std::move(replay.run);
}

Result confirm_decision(const Property& property, const Decision& decision, const Space& space,
                        const lts::System& semantics, Budget& budget) {
    Result result{.property = &property, .holds = decision.holds, .reason = decision.reason};
    if (!decision.path) {
        return result;
    }
    result.run = replayed(*decision.path, space, semantics);
    result.loop = decision.path->loop;
    if (decision.branches) {
        result.branches = std::make_shared<lts::Graph>(as_graph(*decision.branches, space.graph.labels()));
    } else {
        require(decides(property, *decision.holds, *result.run, result.loop, semantics, budget));
    }
    return result;
}

}  // namespace lockstep::logic
