#include "logic/game/parity.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "lts/components.hpp"

namespace lockstep::logic {
namespace {

template <class Wanted>
std::vector<Vertex> those(std::span<const Vertex> vertices, const Wanted& wanted) {
    std::vector<Vertex> chosen;
    std::ranges::copy_if(vertices, std::back_inserter(chosen), wanted);
    return chosen;
}

class Solver {
  public:
    Solver(const Arena& arena, Budget& budget)
        : arena_(arena),
          budget_(budget),
          tick_(budget, "solving"),
          solution_{std::vector<Player>(arena.size()), std::vector<Vertex>(arena.size())},
          solved_(arena.size()),
          hopes_(arena.size()),
          depth_(arena.size()),
          escapes_(arena.size()) {}

    Solution solve(const Blocks& blocks) {
        budget_.require_memory(arena_.all_moves.size() * sizeof(Vertex));
        reverse_moves();
        std::vector<Vertex> vertices;
        for (Vertex v = 0; v < arena_.size(); ++v) {
            hopes_[v] = arena_.moves(v).size();
            if (hopes_[v] == 0) {
                solution_.winner[v] = opponent(arena_.owner[v]);
                vertices.push_back(v);
            }
        }
        spread(vertices);

        solve_blocks(blocks, true);
        return std::move(solution_);
    }

  private:
    void reverse_moves() {
        first_source_.grow(arena_.size() + 2);
        for (const Move move : arena_.all_moves) {
            ++first_source_[move.target + 2];
        }
        std::partial_sum(first_source_.begin(), first_source_.end(), first_source_.begin());
        sources_.grow(arena_.all_moves.size());
        for (Vertex v = 0; v < arena_.size(); ++v) {
            tick_();
            for (const Move move : arena_.moves(v)) {
                sources_[first_source_[move.target + 1]++] = v;
            }
        }
    }

    std::span<const Vertex> sources(Vertex v) const {
        return {sources_.data() + first_source_[v], sources_.data() + first_source_[v + 1]};
    }

    /// Item i of a queue, whose later items' sources are fetched meanwhile.
    Vertex take(const std::vector<Vertex>& queue, std::size_t i) {
        tick_();
        if (i + 16 < queue.size()) {
            __builtin_prefetch(&first_source_[queue[i + 16]]);
            __builtin_prefetch(sources(queue[i + 8]).data());
        }
        return queue[i];
    }

    /// Makes the winners of these vertices final, and those of all vertices that follow from them.
    void spread(std::vector<Vertex>& queue) {
        for (const Vertex v : queue) {
            solved_[v] = 1;
        }
        for (std::size_t i = 0; i < queue.size() && solved_count_ + queue.size() < arena_.size(); ++i) {
            const Vertex v = take(queue, i);
            const Player winner = solution_.winner[v];
            for (const Vertex source : sources(v)) {
                if (solved_[source] == 0 && (arena_.owner[source] == winner || --hopes_[source] == 0)) {
                    solved_[source] = 1;
                    solution_.winner[source] = winner;
                    solution_.choice[source] = v;
                    queue.push_back(source);
                }
            }
        }
        solved_count_ += queue.size();
    }

    void solve_blocks(const Blocks& blocks, bool may_cut) {
        constexpr int patience = 4;
        const auto is_open = [&](Vertex v) { return solved_[v] == 0; };
        std::size_t begin = 0;
        for (const std::size_t end : blocks.ends) {
            std::vector<Vertex> rest = those(std::span(blocks.vertices).subspan(begin, end - begin), is_open);
            for (int rounds = 0; !rest.empty(); ++rounds, rest = those(rest, is_open)) {
                if (may_cut && rounds == patience) {
                    solve_blocks(components_of(rest), false);
                    break;
                }
                std::vector<Vertex> decided = round(rest, 1);
                set_depth(rest, 0);
                if (decided.empty()) {
                    decided.swap(rest);
                }
                spread(decided);
            }
            begin = end;
        }
    }

    Blocks components_of(const std::vector<Vertex>& vertices) {
        set_depth(vertices, 1);
        Blocks blocks;
        (finder_ ? *finder_ : finder_.emplace(arena_.size(), budget_))
            .find(
                vertices, [&](Vertex v) { return arena_.moves(v); },
                [&](Move move) { return depth_[move.target] == 1 ? move.target : lts::ComponentFinder::none; },
                [&](std::span<const Vertex> members) {
                    blocks.vertices.insert(blocks.vertices.end(), members.begin(), members.end());
                    blocks.ends.push_back(blocks.vertices.size());
                });
        set_depth(vertices, 0);
        return blocks;
    }

    void set_depth(const std::vector<Vertex>& vertices, std::uint16_t depth) {
        for (const Vertex v : vertices) {
            depth_[v] = depth;
        }
    }

    bool is_one_sided(const std::vector<Vertex>& game) const {
        unsigned parities = 0;
        for (const Vertex v : game) {
            parities |= arena_.priority[v] == 0 ? 0 : 1U << (arena_.priority[v] % 2);
        }
        return parities != 3;
    }

    void stay_inside(Vertex v, std::uint16_t depth) {
        const auto moves = arena_.moves(v);
        solution_.choice[v] = std::ranges::find_if(moves, [&](Move m) { return depth_[m.target] >= depth; })->target;
    }

    /// Extends `set` to all vertices of the subgame from which `player` can force the play into it. They count as won
    /// by that player, and leave the subgame.
    void attract(Player player, std::vector<Vertex>& set, std::uint16_t depth) {
        constexpr std::uint32_t attracted = UINT32_MAX;
        std::vector<Vertex> touched = set;
        for (const Vertex v : set) {
            escapes_[v] = attracted;
        }
        for (std::size_t i = 0; i < set.size(); ++i) {
            const Vertex v = take(set, i);
            for (const Vertex source : sources(v)) {
                if (depth_[source] < depth || escapes_[source] == attracted) {
                    continue;
                }
                if (escapes_[source] == 0) {
                    touched.push_back(source);
                    const auto inside = [&](Move move) { return depth_[move.target] >= depth; };
                    escapes_[source] =
                        arena_.owner[source] == player ? 1 : std::ranges::count_if(arena_.moves(source), inside);
                }
                if (--escapes_[source] == 0) {
                    escapes_[source] = attracted;
                    solution_.choice[source] = v;
                    set.push_back(source);
                }
            }
        }
        for (const Vertex v : touched) {
            escapes_[v] = 0;
        }
        for (const Vertex v : set) {
            solution_.winner[v] = player;
            depth_[v] = depth - 1;
        }
    }

    /// One round of Zielonka's algorithm on a subgame in which every vertex has a move. Its vertices are those whose
    /// depth is at least `depth`. Returns some that the player of the top priority loses; if none, that player wins
    /// all.
    std::vector<Vertex> round(const std::vector<Vertex>& game, std::uint16_t depth) {
        set_depth(game, depth);
        const auto top = arena_.priority[std::ranges::max(game, {}, [&](Vertex v) { return arena_.priority[v]; })];
        const Player player = favoured_by(top);
        const bool one_sided = is_one_sided(game);
        std::vector<Vertex> best = those(game, [&](Vertex v) { return one_sided || arena_.priority[v] == top; });
        for (const Vertex v : best) {
            stay_inside(v, depth);
            solution_.winner[v] = player;
        }
        if (one_sided) {
            return {};
        }
        attract(player, best, depth);
        const std::vector<Vertex> rest = those(game, [&](Vertex v) { return depth_[v] >= depth; });
        zielonka(rest, depth + 1);
        return those(rest, [&](Vertex v) { return solution_.winner[v] != player; });
    }

    /// Each level of this recursion has one priority less.
    void zielonka(std::vector<Vertex> game, std::uint16_t depth) {
        while (!game.empty()) {
            std::vector<Vertex> lost = round(game, depth);
            if (lost.empty()) {
                break;
            }
            set_depth(game, depth);
            attract(solution_.winner[lost.front()], lost, depth);
            game = those(game, [&](Vertex v) { return depth_[v] >= depth; });
        }
        set_depth(game, depth - 1);
    }

    const Arena& arena_;
    Budget& budget_;
    Ticker tick_;
    std::optional<lts::ComponentFinder> finder_;
    Solution solution_;
    BigArray<std::uint64_t> first_source_;
    BigArray<Vertex> sources_;
    BigArray<std::uint8_t> solved_;
    std::size_t solved_count_ = 0;
    BigArray<std::uint32_t> hopes_;  // the moves that the owner is not yet known to lose by
    BigArray<std::uint16_t> depth_;
    BigArray<std::uint32_t> escapes_;
};

}  // namespace

Solution solve(const Arena& arena, const Blocks& blocks, Budget& budget) { return Solver(arena, budget).solve(blocks); }

}  // namespace lockstep::logic
