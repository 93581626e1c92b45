#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <vector>

#include "symbolic/bdd/move.hpp"

namespace lockstep::symbolic::bdd {

enum class Direction : std::uint8_t { forward, backward };

/// Closes sets under moves, by Ciardo's saturation: a move is applied to the nodes at its top level, and only once
/// these are closed under all moves that start further down. The moves and the order must stay as they are.
class Saturation {
  public:
    Saturation(const Moves& moves, Direction direction, Budget& budget);

    /// Adds only states from `within`. Once the work done passes the deadline, it returns what it has.
    Bdd closure(const Bdd& set, const Bdd& within, std::uint64_t deadline = UINT64_MAX);
    bool was_cut_short() const { return is_cut_short_; }

  private:
    struct Group {
        int level;
        std::vector<const Move*> moves;
    };

    Bdd saturated(const Bdd& set, const Bdd& within, std::size_t group);
    Bdd fired(Bdd set, const Bdd& within, std::size_t group);
    bool apply(const Move& move, Bdd& set, const Bdd& within);

    Direction direction_;
    Budget& budget_;
    std::vector<Group> groups_;  // from the top down
    const Move* sending_;
    std::uint64_t deadline_ = 0;
    bool is_cut_short_ = false;

    /// By a set, its bounds and a group: the closure, and the two sets, which keeps their numbers taken.
    absl::flat_hash_map<std::tuple<int, int, std::size_t>, std::array<Bdd, 3>> known_;
};

}  // namespace lockstep::symbolic::bdd
