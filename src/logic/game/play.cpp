#include "logic/game/play.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <set>
#include <utility>

#include "lts/components.hpp"

namespace lockstep::logic {
namespace {

constexpr Vertex none = lts::ComponentFinder::none;

/// The plays in the winner's part of the game in which the loser has only forced moves.
class ForcedPlays {
  public:
    ForcedPlays(const Arena& arena, const Solution& solution, Player winner, Budget& budget,
                std::function<bool(Vertex)> is_free)
        : arena_(arena),
          solution_(solution),
          winner_(winner),
          budget_(budget),
          tick_(budget, "finding evidence"),
          is_free_(std::move(is_free)) {}

    bool is_beaten(Vertex v) const { return arena_.moves(v).empty(); }
    bool has_choice(Vertex v) const { return arena_.owner[v] != winner_ && arena_.moves(v).size() > 1; }

    /// The vertices that plays from `start` reach, by rising number of steps, up to the first that is `wanted`.
    /// No play passes a priority above `ceiling`. With `returning`, `start` counts only once it is reached again.
    std::vector<Vertex> search(Vertex start, const std::function<bool(Vertex)>& wanted, unsigned ceiling = UINT16_MAX,
                               bool returning = false) {
        struct Arrival {
            Vertex from;
            Move move;
        };
        came_by_.assign(arena_.size(), {none, false});
        std::deque<Arrival> queue;
        const auto leave = [&](Vertex v) {
            for (const Move move : moves(v)) {
                if (allows(move, ceiling) && came_by_[move.target].first == none) {
                    move.is_step && !is_free_(v) ? queue.push_back({v, move}) : queue.push_front({v, move});
                }
            }
        };
        returning ? leave(start) : queue.push_back({start, {start, false}});
        std::vector<Vertex> order;
        while (!queue.empty()) {
            tick_();
            const auto [from, move] = queue.front();
            queue.pop_front();
            if (came_by_[move.target].first == none) {
                came_by_[move.target] = {from, bool{move.is_step}};
                order.push_back(move.target);
                if (wanted(move.target)) {
                    break;
                }
                leave(move.target);
            }
        }
        return order;
    }

    /// The moves by which the last search came from `start` to `end`; at least one if it was returning.
    std::vector<Move> way(Vertex start, Vertex end, bool returning = false) const {
        std::vector<Move> taken;
        for (Vertex v = end; v != start || (returning && taken.empty()); v = came_by_[v].first) {
            taken.push_back({v, came_by_[v].second});
        }
        std::ranges::reverse(taken);
        return taken;
    }

    /// The first of the vertices that has the highest priority on some cycle, and one that favours the winner.
    Vertex first_on_winning_cycle(const std::vector<Vertex>& vertices) {
        std::set<unsigned> priorities;
        for (const Vertex v : vertices) {
            if (arena_.priority[v] > 0 && favoured_by(arena_.priority[v]) == winner_) {
                priorities.insert(arena_.priority[v]);
            }
        }
        Flags on_cycle(arena_.size());
        lts::ComponentFinder finder(arena_.size(), budget_);
        for (const unsigned top : priorities) {
            finder.find(
                vertices, [&](Vertex v) { return moves(v); },
                [&](Move move) { return allows(move, top) ? move.target : none; },
                [&](std::span<const Vertex> members) {
                    for (const Vertex v : members) {
                        const auto is_loop = [&](Move move) { return move.target == v; };
                        if (arena_.priority[v] == top &&
                            (members.size() > 1 || std::ranges::any_of(moves(v), is_loop))) {
                            on_cycle[v] = 1;
                        }
                    }
                });
        }
        const auto first = std::ranges::find_if(vertices, [&](Vertex v) { return on_cycle[v] != 0; });
        return first == vertices.end() ? none : *first;
    }

  private:
    std::span<const Move> moves(Vertex v) const { return has_choice(v) ? std::span<const Move>() : arena_.moves(v); }

    bool allows(Move move, unsigned ceiling) const {
        return solution_.winner[move.target] == winner_ && arena_.priority[move.target] <= ceiling;
    }

    const Arena& arena_;
    const Solution& solution_;
    Player winner_;
    Budget& budget_;
    Ticker tick_;
    std::function<bool(Vertex)> is_free_;  // its steps do not count
    std::vector<std::pair<Vertex, bool>> came_by_;
};

void extend(Play& play, const std::vector<Move>& moves, Game& game) {
    for (const Move move : moves) {
        if (move.is_step) {
            play.path.steps.push_back(game.steps(play.vertices.back(), move.target).front());
        }
        play.vertices.push_back(move.target);
    }
}

}  // namespace

Outcome decide_game(Game& game, Vertex root) {
    Solution solution = game.solve(true);
    if (solution.winner[root] == Player::refuter) {
        return {false, std::move(solution)};
    }
    if (game.has_unknowns()) {
        solution = game.solve(false);
    }
    return solution.winner[root] == Player::verifier ? Outcome{true, std::move(solution)} : Outcome{};
}

Play winning_play(Game& game, const Solution& solution, Vertex root, Budget& budget,
                  const std::function<bool(lts::StateId)>& stays) {
    ForcedPlays plays(game.arena(), solution, solution.winner[root], budget,
                      [&](Vertex v) { return stays && stays(game.state_of(v)); });
    const std::vector<Vertex> reached = plays.search(root, [&](Vertex v) { return plays.is_beaten(v); });
    Play play{.vertices = {root}};
    if (plays.is_beaten(reached.back())) {
        extend(play, plays.way(root, reached.back()), game);
    } else if (const Vertex entry = plays.first_on_winning_cycle(reached); entry != none) {
        extend(play, plays.way(root, entry), game);
        const std::size_t stem = play.path.steps.size();
        plays.search(entry, [&](Vertex v) { return v == entry; }, game.arena().priority[entry], true);
        extend(play, plays.way(entry, entry, true), game);
        if (play.path.steps.size() > stem) {
            play.path.loop = stem;
        }
    } else {
        const Vertex choice = *std::ranges::find_if(reached, [&](Vertex v) { return plays.has_choice(v); });
        extend(play, plays.way(root, choice), game);
        play.branches = true;
    }
    return play;
}

std::vector<Transition> winning_transitions(Game& game, const Solution& solution, const Play& play, Budget& budget) {
    std::vector<Transition> transitions = play.path.transitions(game.state_of(play.vertices.front()));
    const Arena& arena = game.arena();
    Ticker tick(budget, "finding evidence");
    Flags seen(arena.size());
    std::vector<Vertex> queue{play.vertices.back()};
    seen[queue.front()] = 1;
    for (std::size_t i = 0; i < queue.size(); ++i) {
        tick();
        const Vertex v = queue[i];
        const bool chooses = arena.owner[v] == solution.winner[v];
        for (const lts::Edge step : game.steps(v, chooses ? std::optional(solution.choice[v]) : std::nullopt)) {
            transitions.emplace_back(game.state_of(v), step);
            if (chooses) {
                break;
            }
        }
        for (const Move move : arena.moves(v)) {
            if ((!chooses || move.target == solution.choice[v]) && std::exchange(seen[move.target], 1) == 0) {
                queue.push_back(move.target);
            }
        }
    }
    return transitions;
}

}  // namespace lockstep::logic
