#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "symbolic/bdd/move.hpp"

namespace lockstep::symbolic::bdd {

/// Closes a set under moves, by Ciardo's saturation: a move is applied to the nodes at its top level, and only once
/// these are closed under all moves that start further down.
class Saturation {
  public:
    Saturation(std::vector<Move> moves, const Bdd& start, Encoding& encoding);

    /// Goes on until the set is closed or about this much more work is done. True if it is closed.
    bool advance(std::uint64_t work);

    /// What has been reached so far.
    const Bdd& reached() const { return reached_; }

  private:
    struct Group {
        int level;
        std::vector<const Move*> moves;
    };

    void form_groups();
    void consider_reordering();
    Bdd saturated(const Bdd& set, std::size_t group);
    Bdd fired(Bdd set, std::size_t group);

    Encoding& encoding_;
    std::vector<Move> moves_;
    std::vector<Group> groups_;  // from the top down
    Bdd reached_;
    std::uint64_t deadline_ = 0;
    bool is_cut_short_ = false;
    std::size_t next_reordering_;

    /// By a set and a group: that set, which keeps its number taken, and its closure.
    absl::flat_hash_map<std::pair<int, std::size_t>, std::pair<Bdd, Bdd>> known_;
};

}  // namespace lockstep::symbolic::bdd
