#include "logic/game/game.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "base/text.hpp"
#include "lts/components.hpp"

namespace lockstep::logic {
namespace {

using Id = Equations::Id;
using Kind = Equations::Kind;

constexpr std::size_t max_vertices = (std::size_t{1} << 31) - 1;

bool is_constant(Id node) { return node <= Equations::unknown; }

}  // namespace

Game::Game(Equations& equations, const lts::Graph& graph, lts::StateId known, Budget& budget)
    : equations_(equations),
      graph_(graph),
      known_(known),
      budget_(budget),
      tick_(budget, "applying the formula"),
      vertices_(known) {
    for (const Id constant : {Equations::truth, Equations::falsity, Equations::unknown}) {
        places_.push_back({constant, 0});
        arena_.owner.push_back(constant == Equations::truth ? Player::refuter : Player::verifier);
        arena_.priority.push_back(0);
        arena_.first.push_back(0);
    }
}

void Game::fold(Id node, Shape& shape) const {
    const Equations::Node& detail = equations_[node];
    if (detail.kind == Kind::junction && detail.universal == shape.universal) {
        for (const Id part : detail.parts) {
            fold(part, shape);
        }
    } else if (detail.kind == Kind::modality && detail.universal == shape.universal) {
        shape.arms.push_back({detail.set, detail.parts.front(), &equations_[detail.parts.front()]});
    } else {
        shape.arms.push_back({nullptr, node, &detail});
    }
}

const Game::Shape& Game::shape_of(Id node) {
    if (node >= shapes_.size() || !shapes_[node]) {
        const Id body = equations_[node].kind == Kind::fixpoint ? equations_.body(node) : node;
        Shape shape{equations_[body].universal, static_cast<std::uint16_t>(equations_[node].priority), {}};
        fold(body, shape);
        std::ranges::stable_partition(shape.arms, [](const Arm& arm) { return arm.labels == nullptr; });
        shapes_.resize(equations_.size());
        shapes_[node] = std::move(shape);
    }
    return *shapes_[node];
}

/// The arm's node, or the constant that it plainly is in this state.
inline Id Game::reduced(const Arm& arm, lts::StateId state) const {
    if (state >= known_) {
        return is_constant(arm.node) ? arm.node : Equations::unknown;
    }
    return arm.detail->kind == Kind::atom ? Equations::constant((*arm.detail->set)[state] != 0) : arm.node;
}

/// The same with a closer look, which is cheap in the state at hand.
Id Game::reduced_here(const Arm& arm, lts::StateId state) const {
    const Equations::Node& node = *arm.detail;
    if (node.kind == Kind::modality &&
        std::ranges::none_of(graph_.edges(state), [&](lts::Edge edge) { return (*node.set)[edge.label] != 0; })) {
        return Equations::constant(node.universal);
    }
    if (node.kind == Kind::junction && std::ranges::any_of(node.parts, [&](Id part) {
            return equations_[part].kind == Kind::atom && ((*equations_[part].set)[state] != 0) != node.universal;
        })) {
        return Equations::constant(!node.universal);
    }
    return reduced(arm, state);
}

inline Vertex Game::vertex_of(Place place) {
    if (is_constant(place.node)) {
        has_unknowns_ = has_unknowns_ || place.node == Equations::unknown;
        return place.node;
    }
    std::uint32_t& vertex = vertices_(place.node, place.state);
    if (vertex == 0) {
        if (places_.size() == max_vertices) {
            throw Stopped("at the " + counted(max_vertices, "pair") + " of a state and a subformula that can be kept");
        }
        vertex = places_.size();
        places_.push_back(place);
    }
    return vertex;
}

/// Moves that cannot matter are left out, as long as a shortest play and the count of ways to lose stay as they were.
void Game::expand(Place place) {
    const Shape& shape = shape_of(place.node);
    const Id win = Equations::constant(!shape.universal);
    const Id loss = Equations::constant(shape.universal);
    candidates_.clear();
    [&] {
        std::size_t losing_steps = 0;
        for (const Arm& arm : shape.arms) {
            if (arm.labels == nullptr) {
                const Id node = reduced_here(arm, place.state);
                if (node == win) {
                    candidates_ = {{{win, 0}, false}};
                    return;
                }
                if (node != loss) {
                    candidates_.push_back({{node, place.state}, false});
                }
                continue;
            }
            const std::uint8_t* const labels = arm.labels->data();
            for (const lts::Edge edge : graph_.edges(place.state)) {
                if (labels[edge.label] == 0) {
                    continue;
                }
                const Id node = reduced(arm, edge.target);
                if (node == win) {
                    std::erase_if(candidates_, [](const auto& candidate) { return candidate.second; });
                    candidates_.push_back({{win, 0}, true});
                    return;
                }
                if (node != loss || ++losing_steps <= 2) {
                    candidates_.push_back({{node, edge.target}, true});
                }
            }
        }
    }();

    arena_.owner.push_back(shape.universal ? Player::refuter : Player::verifier);
    arena_.priority.push_back(shape.priority);
    std::size_t at = arena_.all_moves.size();
    arena_.all_moves.grow(at + candidates_.size());
    for (const auto& [target, is_step] : candidates_) {
        arena_.all_moves[at++] = {vertex_of(target), is_step};
    }
    arena_.first.push_back(at);
}

Vertex Game::add(Id node, lts::StateId state) {
    const Vertex vertex = vertex_of({reduced({nullptr, node, &equations_[node]}, state), state});
    while (arena_.size() < places_.size()) {
        tick_();
        expand(places_[arena_.size()]);
    }
    return vertex;
}

/// The vertices by the components of the formula, which is far cheaper than finding those of the game.
Blocks Game::blocks() {
    std::vector<std::uint32_t> block_of(equations_.size());
    std::uint32_t count = 0;
    shapes_.resize(equations_.size());
    lts::ComponentFinder(block_of.size(), budget_)
        .find(
            std::views::iota(Id{0}, static_cast<Id>(block_of.size())),
            [&](Id node) { return shapes_[node] ? std::span(shapes_[node]->arms) : std::span<Arm>(); },
            [](const Arm& arm) { return arm.node; },
            [&](std::span<const Id> members) {
                for (const Id node : members) {
                    block_of[node] = count;
                }
                ++count;
            });
    Blocks blocks{std::vector<Vertex>(places_.size()), std::vector<std::size_t>(count)};
    for (const Place place : places_) {
        ++blocks.ends[block_of[place.node]];
    }
    std::exclusive_scan(blocks.ends.begin(), blocks.ends.end(), blocks.ends.begin(), std::size_t{0});
    for (Vertex v = 0; v < places_.size(); ++v) {
        blocks.vertices[blocks.ends[block_of[node_of(v)]]++] = v;
    }
    return blocks;
}

Solution Game::solve(bool unknown_holds) {
    arena_.owner[Equations::unknown] = unknown_holds ? Player::refuter : Player::verifier;
    return logic::solve(arena_, blocks(), budget_);
}

std::vector<lts::Edge> Game::steps(Vertex from, std::optional<Vertex> to) {
    std::vector<lts::Edge> edges;
    if (is_constant(from)) {
        return edges;
    }
    for (const Arm& arm : shape_of(node_of(from)).arms) {
        for (const lts::Edge edge : graph_.edges(state_of(from))) {
            if (arm.labels != nullptr && (*arm.labels)[edge.label] != 0 &&
                (!to ||
                 (reduced(arm, edge.target) == node_of(*to) && (is_constant(*to) || edge.target == state_of(*to))))) {
                edges.push_back(edge);
            }
        }
    }
    return edges;
}

}  // namespace lockstep::logic
