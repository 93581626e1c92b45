#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/pages.hpp"

namespace lockstep::logic {

using Vertex = std::uint32_t;

/// The verifier wins an endless play whose highest recurring priority is even. A player who cannot move loses.
enum class Player : std::uint8_t { verifier, refuter };

constexpr Player opponent(Player player) { return player == Player::verifier ? Player::refuter : Player::verifier; }
constexpr Player favoured_by(std::uint32_t priority) { return priority % 2 == 0 ? Player::verifier : Player::refuter; }

struct Move {
    Vertex target : 31;
    bool is_step : 1;  // of the system, and not only to another part of the formula
};

/// A parity game in which every cycle has a priority above zero.
struct Arena {
    BigArray<Player> owner;
    BigArray<std::uint16_t> priority;
    BigArray<std::uint64_t> first{1};
    BigArray<Move> all_moves;

    std::size_t size() const { return owner.size(); }
    std::span<const Move> moves(Vertex v) const {
        return {all_moves.data() + first[v], all_moves.data() + first[v + 1]};
    }
};

struct Solution {
    std::vector<Player> winner;
    std::vector<Vertex> choice;  // where the winner owns the vertex: a winning strategy
};

/// All vertices, cut into blocks so that no move leads to a later block.
struct Blocks {
    std::vector<Vertex> vertices;
    std::vector<std::size_t> ends;
};

/// Solves the blocks in order. One whose priorities all favour the same player takes linear time, as all do for an
/// alternation-free formula. The others are solved by Zielonka's algorithm, by components if it makes slow progress.
Solution solve(const Arena& arena, const Blocks& blocks, Budget& budget);

}  // namespace lockstep::logic
