#include "logic/confirm.hpp"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include "logic/decide.hpp"
#include "logic/temporal/decide.hpp"
#include "lts/deadlock.hpp"

namespace lockstep::logic {
namespace {

void require(bool confirmed) {
    if (!confirmed) {
        throw std::logic_error("the search found evidence that the model's semantics does not confirm");
    }
}

/// A step of the system that was searched.
struct Step {
    std::string_view label;
    lts::StateView target;
};

/// A run of the semantics that has the steps' labels and their values in every state, and that ends as it should.
/// States may differ in more than their values, so there can be several runs to try. `is_end` is also given the state
/// after the first `anchor` steps.
lts::Run follow(std::span<const Step> steps, const lts::System& system, const lts::System& semantics,
                std::size_t anchor,
                const std::function<bool(const lts::State& anchored, const lts::State& last)>& is_end) {
    struct Node {
        std::size_t parent = 0;
        std::size_t anchored = 0;
        lts::Move move;
    };
    std::vector<Node> nodes{{.move = {.target = semantics.initial()}}};
    lts::Walker walker(semantics);
    std::size_t first = 0;
    for (std::size_t done = 1; const Step& step : steps) {
        const std::optional<lts::LabelId> label = semantics.signature().labels.find(step.label);
        const std::vector<data::Value> values = system.values(step.target);
        std::set<std::pair<std::size_t, lts::State>> seen;
        for (const std::size_t end = nodes.size(); first < end; ++first) {
            checkpoint();
            for (lts::Move& move : walker.moves(nodes[first].move.target)) {
                const bool fits =
                    move.label == label && (&semantics == &system ? std::ranges::equal(move.target, step.target)
                                                                  : semantics.values(move.target) == values);
                if (fits && seen.emplace(nodes[first].anchored, move.target).second) {
                    nodes.push_back({first, done == anchor ? nodes.size() : nodes[first].anchored, std::move(move)});
                }
            }
        }
        ++done;
    }
    while (first < nodes.size() && !is_end(nodes[nodes[first].anchored].move.target, nodes[first].move.target)) {
        ++first;
    }
    require(first < nodes.size());
    lts::Run run{semantics.initial(), {}};
    for (std::size_t node = first; node != 0; node = nodes[node].parent) {
        run.moves.push_back(std::move(nodes[node].move));
    }
    std::ranges::reverse(run.moves);
    return run;
}

lts::Run replayed(const Path& path, const Space& space, const lts::System& semantics) {
    std::vector<Step> steps(path.steps.size());
    std::ranges::transform(path.steps, steps.begin(), [&](lts::Edge edge) {
        return Step{space.graph.labels()[edge.label].text, space.state(edge.target)};
    });
    lts::Walker walker(semantics);
    return follow(
        steps, space.system, semantics, path.loop.value_or(0), [&](const lts::State& anchored, const lts::State& last) {
            return !path.loop || (anchored == last && (*path.loop < steps.size() || walker.moves(last).empty()));
        });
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

lts::Run confirm_trace(const lts::Trace& trace, std::span<const lts::State> states, const explore::Goal& goal,
                       const lts::System& system, const lts::System& semantics) {
    std::vector<Step> steps(trace.size());
    std::ranges::transform(trace, states, steps.begin(),
                           [](const std::string& label, const lts::State& state) { return Step{label, state}; });
    lts::Walker walker(semantics);
    return follow(steps, system, semantics, 0, [&](const lts::State&, const lts::State& state) {
        if (goal.condition == nullptr) {
            return lts::is_deadlock(semantics, walker, state);
        }
        std::uint8_t holds = 0;
        semantics.predicate (*goal.condition)(state, {&holds, 1});
        return (holds != 0) == goal.wanted;
    });
}

lts::Run confirm_path(const Path& path, const explore::Goal* goal, const Space& space, const lts::System& semantics) {
    if (goal == nullptr) {
        return replayed(path, space, semantics);
    }
    lts::Trace trace;
    std::vector<lts::State> states;
    trace.reserve(path.steps.size());
    states.reserve(path.steps.size());
    for (const lts::Edge edge : path.steps) {
        const lts::StateView target = space.state(edge.target);
        trace.push_back(space.graph.labels()[edge.label].text);
        states.emplace_back(target.begin(), target.end());
    }
    return confirm_trace(trace, states, *goal, space.system, semantics);
}

/// The run is laid out as a space with a state for each position, in which every step that leaves it leads to the
/// unknown.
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

Result confirm_decision(const Property& property, const Decision& decision, const Space& space,
                        const lts::System& semantics, Budget& budget) {
    Result result{.property = &property, .holds = decision.holds, .reason = decision.reason};
    if (!decision.path) {
        return result;
    }
    result.run = replayed(*decision.path, space, semantics);
    result.loop = decision.path->loop;
    result.is_branching = decision.branches.has_value();
    if (decision.branches) {
        result.branches = std::make_shared<lts::Graph>(as_graph(*decision.branches, space.graph.labels()));
    } else {
        require(decides(property, *decision.holds, *result.run, result.loop, semantics, budget));
    }
    return result;
}

}  // namespace lockstep::logic
