#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "logic/game/game.hpp"
#include "logic/space.hpp"

namespace lockstep::logic {

/// What the game says of a vertex, if that does not depend on anything unknown.
struct Outcome {
    std::optional<bool> holds;
    Solution solution;  // in which the unknowns are against the winner
};

Outcome decide_game(Game& game, Vertex root);

/// A short play that the winner of `root` wins.
struct Play {
    Path path;
    std::vector<Vertex> vertices;

    /// Whether it ends where the loser has a choice, so that one path cannot show why the game is lost.
    bool branches = false;

    /// The last vertex that is not one of the constants, if there is such a vertex.
    Vertex last_of_formula() const {
        return vertices[vertices.size() - (vertices.size() > 1 && vertices.back() <= Equations::unknown ? 2 : 1)];
    }
};

/// The shortest play that ends with the loser beaten without ever having had a choice; or else such a play that ends in
/// a loop; or else the way to the loser's nearest choice. Steps out of a state that `stays` add nothing to a play's
/// length.
Play winning_play(Game& game, const Solution& solution, Vertex root, Budget& budget,
                  const std::function<bool(lts::StateId)>& stays = {});

/// The transitions of the play, and of all plays on from its end in which the winner keeps to the strategy.
std::vector<Transition> winning_transitions(Game& game, const Solution& solution, const Play& play, Budget& budget);

}  // namespace lockstep::logic
